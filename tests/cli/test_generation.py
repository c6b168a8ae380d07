"""Generated kernels as a user meets them: `vm kernel generate`, `--map ...=generate`, `auto` and `vm explore`."""

import functools
import json
import re
import shlex
import shutil
import subprocess
import tomllib

from harness import JDK, ROOT, VM
from steering import SteeringTest, places

TINY = ROOT / "tests/cli/generating/Tiny.java"
REFUSED = TINY.with_name("Refused.java")
ROWS = TINY.with_name("Rows.java")
SHIFT = "--map=Tiny.shift=generate"
# A counted host makes the choices of `auto` and `vm explore` repeatable.
COUNTED = ["--platform=u250", "--platform-set=host.bytecodes_per_second=1e9"]


def place_of(source, mark):
    (line,) = (number for number, text in enumerate(source.read_text().splitlines(), 1) if text.endswith(f"// {mark}"))
    return f"{source.name}:{line}"


def without_builds(said):
    return re.sub(r"(?m)^vm: building the kernel .*\n", "", said)


@functools.cache
def printed_in_java(*calls):
    return subprocess.check_output([VM, "run", TINY, *calls], text=True)


class GenerationTest(SteeringTest):
    def tiny(self, options, *calls, on_kernel, fallbacks=0):
        """The program must print what it does without an FPGA. Returns what the VM said."""
        result, stats = self.run_with_stats(*options, TINY, *calls)
        self.assertEqual(result.stdout, printed_in_java(*calls))
        counts = [stats["hw"][key] for key in ("kernel_calls", "fallbacks", "mismatches")]
        self.assertEqual(counts, [on_kernel, fallbacks, 0], result.stderr)
        return without_builds(result.stderr)


class Command(GenerationTest):
    def generate(self, *arguments, status=0):
        return self.vm("kernel", "generate", *arguments, status=status)

    def manifest(self, name):
        return tomllib.loads((self.folder / name / "kernel.toml").read_text())

    def test_the_folder_is_an_ordinary_kernel(self):
        printed = self.generate("mine", "Tiny.hash", TINY).stdout
        self.assertRegex(printed, r"wrote mine/hash_kernel.sv\n(.*\n)*The kernel generated for Tiny.hash takes about \d+ LUTs")
        self.assertRegex(printed, r"\n  Tiny.java:\d+: II \d, 1 lane")
        self.assertRegex(self.vm("kernel", "list").stdout, r"mine \(rtl.*\)\n    int \(int rounds\)\n    Generated from Tiny.hash")
        built = self.vm("kernel", "build", "mine")
        self.assertIn("mine:rtl is ready\n", built.stdout)
        self.assertEqual(without_builds(built.stderr), "")
        self.tiny(["--map=Tiny.hash=mine", "--verify-kernels"], "short", on_kernel=1)
        self.assert_refused(1, ["kernel", "generate", "mine", "Tiny.hash", TINY], "exists; remove it")

    def test_the_folder_can_be_synthesised(self):
        if shutil.which("yosys") is None:
            self.skipTest("Yosys is not installed")
        self.generate("mine", "Tiny.annotated", TINY)
        self.assertRegex(self.vm("kernel", "synth", "mine").stdout, r"LUTs(.|\n)*MHz")

    def test_the_class_is_found_as_for_a_new_kernel_and_main_never_runs(self):
        main = 'public static void main(String[] args) { System.out.println("ran"); }'
        self.write("Own.java", f"public class Own {{ static int next(int x) {{ return x + 1; }} {main} }}")
        self.vm("-d", "classes", "Own.java", executable=JDK / "bin/javac")
        self.vm("-cf", "own.jar", "-C", "classes", ".", executable=JDK / "bin/jar")
        for name, program in {"a": [], "b": ["own.jar"], "c": ["--from", "classes/Own.class"], "d": ["-cp", "classes"]}.items():
            self.assertNotIn("ran\n", self.generate(name, "Own.next", *program).stdout)
            self.assertEqual(self.manifest(name)["description"], "Generated from Own.next")
            (self.folder / "Own.java").unlink(missing_ok=True)

    def test_lanes_area_and_platform_shape_the_design(self):
        for name, options, expected in [
            ("usual", [], "in each of 8 lanes"),
            ("three", ["--lanes=3"], "in each of 3 lanes"),
            ("small", ["--area=0.0001"], "over the budget even with one lane"),
            ("board", ["--platform=kv260"], "K26"),
        ]:
            self.assertIn(expected.lower(), self.generate(name, "Rows.scramble", ROWS, *options).stdout.lower())

    def test_the_error_is_that_of_the_option_or_else_of_the_annotation(self):
        self.generate("annotated", "Tiny.approximate", TINY)
        self.generate("given", "Tiny.exact", TINY, "--error=1e-6")
        self.assertEqual([self.manifest(name)["capabilities"]["error"] for name in ("annotated", "given")], [1e-9, 1e-6])
        self.assertIn("last bits", self.generate("strict", "Tiny.approximate", TINY, "--error=0", status=1).stderr)

    def test_a_refusal_has_the_line_the_reason_and_what_to_change(self):
        for method, reason, advice in [
            ("prints", "it calls `PrintStream.println`", "before or after the method"),
            ("recurses", "is recursive", "use a loop"),
            ("writesStatic", "writes the static `Refused.total`", "return the value"),
            ("locks", "takes a lock", "around the call"),
            ("readsVolatile", "is volatile", "as an argument"),
            ("allocates", "makes a `Refused`", "make it before the call"),
            ("keepsArray", "store a new array", "return the array"),
            ("makesCube", "it makes a", "one or two dimensions"),
            ("concatenates", "builds a string", "before or after the method"),
            ("dispatches", "Shape.area` is not known", "--map"),
            ("callsNative", "is native", "before or after the method"),
            ("fuses", "Math.fma", "a * b + c"),
            ("grows", "last bits of `exp`", "@ferry.Requires"),
        ]:
            with self.subTest(method):
                lead = f"vm: Refused.{method} cannot become a kernel: {place_of(REFUSED, method)}: "
                self.assert_refused(1, ["kernel", "generate", "mine", f"Refused.{method}", REFUSED], lead, reason, advice)
                self.assertFalse((self.folder / "mine").exists())

    def test_wrong_arguments_are_refused(self):
        for status, arguments, word in [
            (1, ["Refused.twice"], "'Refused.twice(J)J'"),
            (1, ["Refused.twise"], "did you mean `twice`?"),
            (1, ["Refuse.twice"], "did you mean `Refused`?"),
            (1, ["Refused.outside"], "abstract or native"),
            (1, ["Refused.twice(I)", "--platform=u25"], "u250"),
            (2, ["int (int x)"], "give Class.method"),
            (2, ["Refused.twice(I)", "--lanes=0"], "--lanes"),
            (2, ["Refused.twice(I)", "--area=25"], "--area takes a share"),
            (2, ["Refused.twice(I)", "--error=-1"], "--error takes a number"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(status, ["kernel", "generate", "mine", *arguments, "--from", REFUSED], word)
        self.assert_refused(1, ["run", f"{SHIFT}:lane=2", TINY], ":lanes=COUNT")


class Faults(GenerationTest):
    def test_a_failed_check_gives_javas_exception_and_earlier_writes(self):
        calls = ["plain", "bounds", "null", "division", "plain"]
        for exception in ("ArrayIndexOutOfBounds", "NullPointer", "Arithmetic"):
            self.assertIn(f"{exception}Exception", printed_in_java(*calls))
        for checking in ("--verify-kernels", "--trust-kernels"):
            with self.subTest(checking):
                said = self.tiny([SHIFT, checking], *calls, on_kernel=2, fallbacks=3)
                self.assertRegex(said, r"\A.*Tiny.java:\d+: an index is out of bounds\n.*null.*\n.*Tiny.java:\d+: .*zero.*\n\Z")

    def test_a_cold_path_runs_in_java_once(self):
        said = self.tiny([SHIFT], "plain", "cold", "plain", on_kernel=2, fallbacks=1)
        self.assertIn(f"{place_of(TINY, 'shift')}: it calls `PrintStream.println`", said)

    def test_a_kernel_is_built_for_an_alias_in_the_first_call(self):
        for checking in ("--verify-kernels", "--trust-kernels"):
            with self.subTest(checking):
                self.assertEqual(self.tiny([SHIFT, checking], "alias", "plain", "alias", on_kernel=3), "")

    def test_an_alias_in_a_later_call_runs_in_java(self):
        for checking in ([], ["--verify-kernels"], ["--trust-kernels"]):
            with self.subTest(checking):
                said = self.tiny([SHIFT, *checking], "plain", "alias", "plain", on_kernel=2, fallbacks=1)
                self.assertIn("`from` and `to` are the same", said)


class Mapping(GenerationTest):
    def test_exp_needs_a_stated_error(self):
        said = self.tiny(["--map=Tiny.exact=generate"], "exact", "exact", on_kernel=0, fallbacks=2)
        self.assertEqual(said.count(f"{place_of(TINY, 'exact')}: hardware cannot give Java's last bits of `exp`"), 1)
        self.assertEqual(self.tiny(["--map=Tiny.approximate=generate:model"], "approximate", on_kernel=1), "")

    def test_a_new_matrix_is_returned(self):
        self.tiny(["--map=Tiny.table=generate", "--trust-kernels", "--gc-stress=10"], "table", "table", on_kernel=2)

    def test_the_annotation_generates_once_an_fpga_is_attached(self):
        self.assertEqual(self.tiny(["--platform=u250"], "annotated", on_kernel=1), "")

    def test_a_bare_auto_chooses_between_java_and_a_generated_kernel(self):
        result, _ = self.run_with_stats(*COUNTED, "--map=Tiny.hash=auto", "--trace=hw", TINY, *["long"] * 4, *["short"] * 4)
        self.assertEqual(places(result.stderr)[3::4], ["generate", "java"])
        self.assertNotIn("warning", result.stderr)

    def test_a_bare_auto_stays_in_java_after_a_refusal(self):
        said = self.tiny(["--map=Tiny.exact=auto"], "exact", "exact", on_kernel=0)
        self.assertEqual(said.count(f"auto leaves out generate: {place_of(TINY, 'exact')}"), 1)

    def test_a_counted_platform_has_a_speed_up_and_a_line_for_each_loop(self):
        said = self.tiny(["--platform=htx", "--map=Tiny.hash=generate", "--verify-kernels", "--stats"], "long", on_kernel=1)
        self.assertRegex(said, r"Tiny.java:\d+: II \d(.|\n)*Tiny.hash on generate is [\d.]+x as fast as in Java")

    def test_calls_after_a_trial_run_in_java(self):
        _, stats = self.run_with_stats("--map=Tiny.hash=generate:trial=1e-9", TINY, "short", "short", "short")
        self.assertEqual((stats["hw"]["kernel_calls"], stats["generated"]["calls_after_trial"]), (1, 2))

    def test_each_node_of_a_cluster_generates_for_its_own_calls(self):
        options = ["-n", "2", "--map=Tiny.hash=generate", "--verify-kernels", "--stats-file=stats.json"]
        result = self.vm("cluster", *options, TINY, "thread", "short")
        self.assertEqual((result.stdout, without_builds(result.stderr)), (printed_in_java("thread", "short"), ""))
        stats = json.loads((self.folder / "stats.json").read_text())
        self.assertEqual((stats["hw"]["kernel_calls"], stats["generated"]["kernels"]), (2, 2))

    def test_ctl_moves_a_live_method_to_a_generated_kernel(self):
        program = self.live("--platform=htx")
        self.tell(program, "call total 9")
        self.ctl(program, "select", "Steered.total", "generate")
        self.assertIn("selected: generate", self.ctl(program))
        self.tell(program, "call total 9 3")
        self.assertEqual(self.counter(program, "generate"), 3)
        self.assert_refused(1, ["ctl", str(program.pid), "select", "Steered.total", "generate:fast"], "not :fast")
        self.assertEqual(without_builds(self.end(program)), "")


class Exploring(GenerationTest):
    def explore(self, *arguments):
        printed = self.vm("explore", *COUNTED, *arguments).stdout
        return printed, json.loads((self.folder / "exploration/exploration.json").read_text())

    def test_lanes_are_tried_and_the_recommended_design_is_verified(self):
        printed, exploration = self.explore(ROWS, "scramble")
        designs = {design["lanes"]: design for design in exploration["designs"]}
        self.assertLessEqual({1, 2, 4, 8}, set(designs))
        for figure in ("speed_up", "device_share"):
            self.assertLess(designs[1][figure], designs[4][figure])
        (best,) = (design for design in designs.values() if design["recommended"])
        self.assertGreater(best["verified_calls"], 0)
        self.assertTrue(1 < best["speed_up"] <= exploration["methods"][0]["bounds"][0]["speed_up"])
        self.assertRegex(" ".join(printed.split()), r"Its RTL agreed with Java .* the program runs [\d.]+x as fast\.")

        said = self.vm(*shlex.split(exploration["recommendation"]["command"])[1:]).stderr
        self.assertRegex(said, rf"kernel calls +4\n(.|\n)*in each of {best['lanes']} lanes")

    def test_a_refusal_ends_the_exploration(self):
        _, exploration = self.explore(ROWS, "decay")
        (design,) = exploration["designs"]
        self.assertTrue(design["refusal"].startswith(place_of(ROWS, "decay")), design)
        self.assertIn(design["refusal"], exploration["recommendation"]["summary"])
        self.assertIn("vm kernel new decay", exploration["recommendation"]["command"])

    def test_what_the_generator_builds_is_not_ruled_out(self):
        _, exploration = self.explore(ROWS, "alternate")
        first = exploration["methods"][0]
        self.assertEqual((first["name"], first["candidate"], first["obstacles"]), ("Rows.alternate", True, []))
