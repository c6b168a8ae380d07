"""A call on a kernel gives what stock `java` gives, and a kernel that differs is reported and never recommended."""

import atexit
import functools
import json
import shutil
import socket
import subprocess
import tempfile

from harness import HANG_SECONDS, JDK, ROOT, VM
from report_harness import reported
from steering import KERNELS, SteeringTest, places

TRUSTED = "--trust-kernels"
VERIFIED = "--verify-kernels"
OTHER = "--map=Checked.other=differences"


@functools.cache
def class_path():
    folder = tempfile.mkdtemp(prefix="ferry-checked-")
    atexit.register(shutil.rmtree, folder)
    jar = subprocess.check_output([VM, "classpath"], text=True).strip()
    subprocess.run([JDK / "bin/javac", "-cp", jar, "-d", folder, ROOT / "tests/cli/offloading/Checked.java"], check=True)
    return f"{folder}:{jar}"


class CheckTest(SteeringTest):
    def checked(self, options, *cases, command=("run",), status=0):
        """Returns the run and the hardware's totals."""
        options = [*options, f"--kernel-path={KERNELS}", "--stats-file=stats.json", "-cp", class_path()]
        return self.vm(*command, *options, "Checked", *cases, status=status), self.totals("stats.json")

    def assert_as_java(self, options, cases, counts, *words, command=("run",)):
        """`counts` has the calls that ended on a kernel or a native library, the fallbacks and the mismatches."""
        result, totals = self.checked(options, *cases, command=command)
        self.assertEqual(result.stdout, subprocess.check_output([JDK / "bin/java", "-cp", class_path(), "Checked", *cases], text=True))
        self.assertEqual((totals["kernel_calls"] + totals["native_calls"], totals["fallbacks"], totals["mismatches"]), counts, result.stderr)
        for word in words:
            self.assertIn(word, result.stderr)
        return result.stderr


class DefaultCheck(CheckTest):
    def test_the_program_has_javas_effects_and_each_difference_is_named(self):
        methods = ["other", "tallying", "remembering", "printing", "throwing"]
        differences = [
            "`out[2]` is 3 from the kernel, but 4 from Java",
            "`Checked.LENGTHS[5]` is 0 from the kernel, but 1 from Java",
            "`this.calls` is 0 from the kernel, but 1 from Java",
            "Java threw java.lang.IllegalStateException: only in Java",
        ]
        # A native function is not called where Java throws.
        for kernel, counts in [("differences", (6, 0, 4)), ("differences:native", (5, 1, 3))]:
            with self.subTest(kernel):
                self.assert_as_java([f"--map=Checked.{method}={kernel}" for method in methods], methods, counts, *differences)

    def test_the_check_changes_no_modelled_figure(self):
        options = ["--platform=htx", "--placement=cost", "--map=Checked.exact=differences"]
        checked, trusted = (self.checked([*options, *trust], "exact", "annotated", "annotated")[1] for trust in ([], [TRUSTED]))
        self.assertEqual((checked.pop("checked_calls"), trusted.pop("checked_calls")), (3, 0))
        self.assertEqual(checked, trusted)

    def test_only_a_method_that_accepts_an_error_gets_the_kernels_numbers_and_only_within_it(self):
        mappings = [f"--map=Checked.{method}=halve" for method in ("halve", "halveRoughly")]
        result, totals = self.checked(mappings, "halve", "halve-roughly", "halve-too-roughly")
        self.assertEqual(result.stdout.splitlines()[::2], ["[1.0, 50.0]", "[1.25, 50.25]", "[1.0, 50.0]"])
        self.assertEqual((totals["kernel_calls"], totals["mismatches"]), (3, 1))

    def test_threads_may_fill_slices_of_one_array(self):
        for options in (["differences"], ["differences", VERIFIED], ["differences:native"], ["differences:native", TRUSTED]):
            with self.subTest(options):
                self.assert_as_java([f"--map=Checked.exact={options[0]}", *options[1:]], ["slices"], (30, 0, 0))

    def test_so_may_the_threads_of_a_cluster(self):
        for options in ([], [VERIFIED]):
            self.assert_as_java(["--map=Checked.exact=differences", *options], ["slices"], (30, 0, 0), command=("cluster", "-n", "2"))

    def test_trust_and_verification_exclude_each_other(self):
        self.assert_refused(2, ["run", TRUSTED, VERIFIED, "Checked"], TRUSTED, VERIFIED)


class Hazards(CheckTest):
    """The check lets a kernel stand where it turns out right. Without it, each such call falls back."""

    def test_a_method_that_writes_a_static(self):
        for options, counts in [([], (1, 1, 0)), ([VERIFIED], (1, 1, 0)), ([TRUSTED], (0, 2, 0))]:
            self.assert_as_java(["--map=Checked.counting=differences", *options], ["counting"], counts, "the static `Checked.negatives`")

    def test_one_array_as_input_and_output(self):
        for kernel in ("differences", "differences:native"):
            for options, counts in [([], (1, 1, 0)), ([TRUSTED], (0, 2, 0))]:
                cases = ["in-place", "in-place-once"]
                self.assert_as_java([f"--map=Checked.exact={kernel}", *options], cases, counts, "`in` and `out` are the same array")

    def test_streams_that_are_short_or_the_same(self):
        for options, counts in [([], (2, 1, 0)), ([TRUSTED], (1, 2, 0))]:
            cases = ["add", "add-short", "add-in-place"]
            self.assert_as_java(["--map=Checked.add=add-streams", *options], cases, counts, "the array of `b` has 5 elements")

    def test_a_master_that_reads_past_a_short_input(self):
        shutil.copytree(KERNELS / "brighten", self.folder / "filling")
        manifest = (KERNELS / "brighten/kernel.toml").read_text()
        self.write("filling/kernel.toml", manifest.replace("src.length", "dst.length") + "parameters = { BITS = 64 }\n")
        for options in ([], [TRUSTED]):
            reason = "`src` (byte[5]) is shorter than `dst` (byte[7])"
            self.assert_as_java(["--map=Checked.brighten=./filling", *options], ["brighten-short"], (0, 1, 0), reason)

    def test_a_native_function_with_a_null_or_a_short_array(self):
        options = ["--map=Checked.exact=differences:native", TRUSTED]
        self.assert_as_java(options, ["null", "overrun"], (0, 2, 0), "is null", "past the end")
        self.assert_as_java(options[:1], ["far-overrun"], (0, 1, 0), "Java threw java.lang.ArrayIndexOutOfBoundsException")

    def test_a_full_stack_is_no_mismatch(self):
        self.assert_as_java(["--map=Checked.endless=differences", VERIFIED], ["endless"], (0, 1, 0), "StackOverflowError")

    def test_a_beat_without_tkeep_bits_carries_nothing(self):
        cases = ["last-dropped", "all-dropped", "output-full"]
        self.assert_as_java(["--map=Checked.positives=positives", TRUSTED], cases, (3, 0, 0))


class Auto(CheckTest):
    def test_the_annotations_kernel_is_tied_to_its_method_alone(self):
        options = ["--platform=htx", "--trace=hw", "--map=Checked.annotated=auto", "--map=Checked.other=auto"]
        result, _ = self.checked(options, "other", "annotated", "annotated", "annotated")
        self.assertEqual(places(result.stderr)[:2], ["java", "java"])
        self.assertIn("differences", places(result.stderr)[2:])


class Verification(CheckTest):
    def test_a_mismatch_turns_only_success_into_failure(self):
        for ending, status in [([], 1), (["exit-0"], 1), (["halt-0"], 1), (["exit-7"], 7)]:
            with self.subTest(ending):
                self.checked([OTHER, VERIFIED], "other", *ending, status=status)

    def test_a_mismatch_on_a_worker_fails_the_job(self):
        options = [OTHER, VERIFIED, f"--kernel-path={KERNELS}", "-cp", class_path()]
        result = self.vm("cluster", "-n", "2", *options, "Checked", "other-on-worker", "halt-0", status=1)
        self.assertIn("--verify-kernels fails the run", result.stderr)

    def explored(self, *options, status=0):
        options = [*options, OTHER, "--platform=htx", "--placement=host", f"--kernel-path={KERNELS}", "-cp", class_path()]
        return json.loads(self.vm("explore", "--format=json", *options, "Checked", "other", status=status).stdout)

    def test_explore_recommends_no_kernel_that_mismatched(self):
        for options, status in [([], 0), (["--any-output"], 0), ([VERIFIED], 1)]:
            exploration = self.explored(*options, status=status)
            self.assertEqual([run["status"] for run in exploration["runs"]], ["ok", "mismatch"])
            self.assertIn("`out[2]` is 3 from the kernel", exploration["recommendation"]["summary"])
            self.assertEqual(exploration["recommendation"]["command"], "")

    def test_a_report_withdraws_the_recommendation_of_a_run_with_mismatches(self):
        exploration = self.explored()
        exploration["runs"][1]["status"] = "ok"
        exploration["recommendation"] = {"summary": "The best of these", "command": exploration["runs"][1]["command"], "run": 1}
        self.write("exploration/exploration.json", json.dumps(exploration))
        with reported(self, "exploration") as page:
            self.assertIn("none is recommended", page.text("#recommendation"))
            self.assertEqual(page.each(".badge.good, #recommendation .command"), [])
            self.assertIn("wrong results", page.text("#runs"))

    def test_explore_rules_out_a_method_that_writes_a_static(self):
        loop = "for (int i = 0; i < 99999; i++) if (data[i] > 5) clipped++;"
        main = "public static void main(String[] a) { int[] data = new int[99999]; data[1] = 9; for (int i = 0; i < 9; i++) clip(data); }"
        self.write("Clip.java", f"public class Clip {{ static int clipped; static void clip(int[] data) {{ {loop} }} {main} }}")
        methods = json.loads(self.vm("explore", "--format=json", "--platform=u250", "Clip.java").stdout)["methods"]
        clip = next(method for method in methods if method["name"] == "Clip.clip")
        self.assertEqual((clip["candidate"], clip["reasons"]), (False, {"static writes": "a write to the static clipped at Clip.java:1"}))


class SlowManager(CheckTest):
    def test_kernels_and_collections_go_on_while_a_thread_waits_for_a_slot(self):
        """The test is the manager, and grants the second slot only when the program has made its progress."""
        self.sockets.mkdir(mode=0o700)
        listener = self.enterContext(socket.socket(socket.AF_UNIX))
        listener.bind(str(self.sockets / "manager"))
        listener.listen()
        listener.settimeout(HANG_SECONDS)
        options = ["--platform=htx", "--map=Checked.exact=differences", "--map=Checked.halve=auto:halve", f"--kernel-path={KERNELS}"]
        program = self.start("run", *options, "-cp", class_path(), "Checked", "beside-a-wait")
        peer = self.enterContext(listener.accept()[0])
        requests = self.enterContext(peer.makefile())

        self.assertIn("\tjoin\t", requests.readline())
        peer.sendall(b"ferry-1\tok\t1000000\t3600000\n")
        self.assertIn("\tacquire\tdifferences", requests.readline())
        peer.sendall(b"ferry-1\tok\tgranted\t0\tcard\t\t0\tloaded\n")
        self.assertIn("\tacquire\thalve", requests.readline())
        program.stdin.write("x")
        program.stdin.flush()
        self.assertEqual(program.stdout.readline(), "went on\n")
        peer.sendall(b"ferry-1\tok\tgranted\t1\tcard\t\t1\tloaded\n")
        self.assertNotIn("warning", self.end(program))
