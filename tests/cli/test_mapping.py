"""Choosing among implementations: selection, requirements, auto, asynchronous calls and `vm ctl`."""

import random
import socket
import stat
import subprocess

from harness import JDK
from steering import STEERED, SteeringTest, places

TRACED = ["--platform=htx", "--trace=hw"]


class Selection(SteeringTest):
    def test_threads_run_one_method_on_different_implementations_at_once(self):
        _, _, totals = self.steered(["--platform=htx"], "threads total total:native java", "call total 9")
        self.assertEqual([totals[key] for key in ("kernel_calls", "native_calls", "fallbacks")], [100, 200, 0])
        self.assertAlmostEqual(totals["modelled_native_seconds"], 200 * (200 + 8 * 100) / 2e9)

    def test_a_threads_selection_wins_until_it_follows_the_process_again(self):
        steps = ["select total total", "own total total:native", "select total java", "follow total"]
        steps += ["select total total", "remove total total", "select total total"]
        _, trace, _ = self.steered(TRACED, *(word for step in steps for word in (step, "call total 9")))
        self.assertEqual(places(trace), ["total", "total:native", "total:native", "java", "total", "java", "total"])

    def test_wrong_names_throw_and_change_nothing(self):
        commands = ["select total totl", "remove total java", "remove total totl", "require total eror=1"]
        commands += ["require total error=-1", "select scale auto:total", "call total 9"]
        answers, _, totals = self.steered(["--platform=htx", "--map=Steered.total=total"], *commands)
        words = ["did you mean `total`?", "cannot be removed", "did you mean `total`?", "did you mean `error`?"]
        for answer, word in zip(answers, [*words, "not negative", "the kernel's signature is", "ok"], strict=True):
            self.assertIn(word, answer)
        self.assertEqual(totals["kernel_calls"], 1)

    def test_stock_java_runs_the_same_program(self):
        commands = ["select total total", "require total error=0", "threads total java", "call hurried 9", "overlap"]
        jar = self.vm("classpath").stdout.strip()
        stock = subprocess.run([JDK / "bin/java", "-cp", jar, STEERED, *commands], capture_output=True, text=True)
        self.assertEqual((stock.returncode, stock.stdout.split()[:4]), (0, ["ok"] * 4))


class Requirements(SteeringTest):
    def test_accuracy_sends_a_call_elsewhere_and_the_trace_says_why(self):
        rough = self.variant("rough", "capabilities.error = 1e-3\n")
        self.write("needs.toml", 'schema = 1\n[[method]]\nname = "Steered.total"\nerror = 1e-6\nmap = "rough"\n')
        commands = ["call total 9", "require total error=1e-3", "call total 9"]
        _, trace, _ = self.steered([*TRACED, "--requirements=needs.toml"], *commands)
        self.assertEqual(places(trace), ["java", rough])
        self.assertIn("rough has an error of 0.001, above the required 1e-06", trace)

    def test_a_tolerance_without_a_declared_error_meets_no_accuracy(self):
        vague = self.variant("vague", "tolerance.absolute = 1\n")
        _, trace, _ = self.steered([*TRACED, f"--map=Steered.total={vague}"], "require total error=9", "call total 9")
        self.assertEqual(places(trace), ["java"])

    def test_a_selected_kernel_that_is_too_slow_gives_way(self):
        for requirement in ("latency_us=1", "mib_per_second=50"):
            commands = [f"require total {requirement}", "call total 16 2"]
            _, trace, _ = self.steered([*TRACED, "--map=Steered.total=total"], *commands)
            self.assertEqual(places(trace), ["java", "java"])
            self.assertIn(f"total misses {requirement}", trace)
            self.assertNotIn("warning", trace)

    def test_if_nothing_is_fast_enough_the_nearest_runs_with_one_warning(self):
        _, trace, _ = self.steered([*TRACED, "--map=Steered.hurried=auto:total"], "call hurried 50000 6")
        self.assertEqual(places(trace)[-4:], ["total"] * 4)
        self.assertEqual(trace.count("warning"), 1)
        self.assertIn("no implementation meets latency_us=0.5; the nearest runs, which is total", trace)

    def test_a_wrong_file_is_refused_with_its_line(self):
        for entry, *words in [
            ('name = "Steered.totl"', "needs.toml:3:", "did you mean `total`?"),
            ('name = "Steered.total"\nlatency = 1', "needs.toml:4:", "latency_us"),
            ('name = "Steered.total"\nerror = "small"', "needs.toml:4:", "a number"),
        ]:
            self.write("needs.toml", f"schema = 1\n[[method]]\n{entry}\n")
            self.assert_refused(1, ["run", "--requirements=needs.toml", STEERED], *words)


class Auto(SteeringTest):
    def test_each_size_settles_on_its_fastest_implementation(self):
        commands = [f"call total {length} 4" for length in (4, 500, 100_000)]
        _, trace, totals = self.steered([*TRACED, "--platform-set=host.bytecodes_per_second=1e9", "--map=Steered.total=auto:total,total:native"], *commands)
        self.assertEqual(places(trace)[3::4], ["java", "total:native", "total"])
        self.assertEqual((totals["mismatches"], totals["fallbacks"]), (0, 0))

    def test_data_in_fpga_memory_draws_the_call_there(self):
        options = [*TRACED, "--map=Steered.total=auto:total"]
        self.assertEqual(places(self.steered(options, "call total 200 4")[1])[-1], "java")
        self.assertEqual(places(self.steered([*options, "--prefer=Steered.total:0"], "call total 200 4")[1])[-1], "total")

    def test_a_kernel_that_only_has_the_signature_never_runs(self):
        options = [*TRACED, "--map=Steered.total=total", "--map=Steered.largest=auto"]
        _, said, totals = self.steered(options, "call largest 50000 8")
        self.assertEqual(set(places(said)), {"java", "generate"})
        self.assertEqual((totals["mismatches"], totals["native_calls"]), (0, 0))

    def test_a_bare_auto_has_the_kernels_that_were_named_for_its_method(self):
        commands = ["select total total", "select total auto", "call total 100000 4", "remove total total"]
        _, trace, _ = self.steered(TRACED, *commands, "select total auto", "call total 100000")
        self.assertEqual(places(trace)[3:], ["total", "java"])

    def test_a_configured_kernel_is_evicted_only_once_that_would_have_paid(self):
        options = ["--platform=htx", "--platform-set=fpga.slots=1", "--trace=hw", "--map=Steered.again=" + self.variant("other")]
        options += ["--map=Steered.total=auto:total", "--platform-set=host.bytecodes_per_second=1e9"]
        _, trace, totals = self.steered(options, "call again 9", "call total 100000 30")
        self.assertIn("total is in no slot", trace)
        self.assertIn(places(trace).index("total"), range(5, 25))  # Each call could save 1 ms of the 10.
        self.assertEqual((places(trace)[-1], totals["reconfigurations"]), ("total", 2))


class Asynchronous(SteeringTest):
    def test_kernels_overlap_with_host_work_and_java_bodies_do_not(self):
        answers, _, _ = self.steered(["--platform=htx"], "own total total", "overlap", "own total java", "overlap")
        call, work, both = map(float, answers[1].split())
        self.assertAlmostEqual(both / (2 * max(call, work)), 1, delta=0.01)
        call, work, both = map(float, answers[3].split())
        self.assertAlmostEqual(both / (2 * (call + work)), 1, delta=0.01)


class Control(SteeringTest):
    def test_ctl_switches_a_live_program_without_a_wrong_result(self):
        program = self.live("--platform=htx")
        self.tell(program, "forever", "await")
        self.assertRegex(self.vm("ctl", "list").stdout, rf"{program.pid} +htx +\S.*Steered.java")
        self.assertNotIn("Steered.total", self.ctl(program))
        self.variant("rough", "capabilities.error = 1e-3\n")
        for name in ("total", "total:native", "java", "./rough") * 2:
            self.ctl(program, "select", "Steered.total", name)
            self.tell(program, "await")
        for name in ("total", "total:native", "rough"):
            self.assertGreater(self.counter(program, name), 30)

        self.ctl(program, "require", "Steered.total", "error=0", "latency_us=1000")
        self.tell(program, "await")
        before = self.counter(program, "rough")
        self.tell(program, "await")
        self.assertEqual(self.counter(program, "rough"), before)
        self.ctl(program, "remove", "Steered.total", "rough")
        self.ctl(program, "add", "Steered.again", "total")
        shown = self.ctl(program, "show")
        self.assertIn("requires: error=0 latency_us=1000", shown)
        self.assertIn("Steered.again([I)J\n  selected: java", shown)
        self.assertNotIn("rough", shown)
        self.assertEqual(self.end(program), "")
        self.assertEqual(list(self.sockets.iterdir()), [])

    def test_bad_requests_are_refused_and_the_program_goes_on(self):
        program = self.live("--platform=htx", "--map=Steered.total=total")
        self.tell(program, "forever")
        path = self.sockets / f"vm-{program.pid}"
        self.assertEqual([stat.S_IMODE(each.stat().st_mode) for each in (self.sockets, path)], [0o700, 0o600])
        with socket.socket(socket.AF_UNIX) as silent:
            silent.connect(str(path))
            silent.sendall(b"ferry-1\tsel")
            for message in (b"\n", b"\0\xff\n", b"ferry-2\tshow\n", b"ferry-1\tselect\n", b"ferry-1\tshow\\\n", b"x" * 66000):
                with socket.socket(socket.AF_UNIX) as peer:
                    peer.connect(str(path))
                    peer.sendall(message)
                    self.assertIn(b"\terror\tmalformed message", peer.recv(4096))
        ctl = ["ctl", str(program.pid)]
        self.assert_refused(1, [*ctl, "select", "Steered.totl", "java"], "did you mean `total`?")
        self.assert_refused(1, [*ctl, "select", "Steered.total", "fft"], "the kernel's signature is")
        self.assert_refused(1, [*ctl, "require", "Steered.total", "fast"], "error=1e-6")
        self.assert_refused(2, [*ctl, "selct", "Steered.total", "java"], "did you mean `select`?")
        self.assert_refused(2, ["ctl", "Steered"], "process id")
        self.tell(program, "await")
        self.assertEqual(self.counter(program, "java"), 0)

        program.kill()
        program.wait()
        self.assert_refused(1, ctl, "stale socket")
        self.assert_refused(1, ctl, "no VM of yours")

    def test_garbled_names_are_refused_and_the_program_goes_on(self):
        program = self.live("--platform=htx", "--map=Steered.total=total")
        self.tell(program, "forever")
        pieces = [b"Steered", b"total", b"java.lang.Object", b"auto", b"error=", b"1e999", b"\xc3", b"\xff", "é😀".encode()]
        pieces += [b"x" * 20000, b"[" * 300, b"[I", b"[L", b"<init>", *(bytes([each]) for each in b".$;:,()* \0")]
        chance = random.Random(1)
        with socket.socket(socket.AF_UNIX) as peer, peer.makefile("rb") as replies:
            peer.connect(str(self.sockets / f"vm-{program.pid}"))
            for _ in range(1000):
                garbled = b"".join(chance.choices(pieces, k=chance.randint(0, 3)))
                names = [(garbled + b"?.total", b"total"), (b"[" + garbled + b".total", b"total")]
                names += [(b"Steered.?" + garbled, b"total"), (b"Steered.total", garbled + b"?")]
                verb = chance.choice([b"add", b"select", b"remove", b"require"])
                peer.sendall(b"\t".join([b"ferry-1", verb, *chance.choice(names)]) + b"\n")
                self.assertRegex(replies.readline(), rb"^ferry-1\terror\t", garbled[:100])
        self.tell(program, "await")
        self.end(program)

    def test_the_vm_hangs_up_on_another_user(self):
        program = self.live("--platform=htx")
        self.tell(program, "call total 9")
        path = self.sockets / f"vm-{program.pid}"
        self.assertEqual(self.ask_as_another_user(path, "about"), "PermissionError")
        # Even if the modes have been loosened.
        for each in (self.sockets.parent, self.sockets, path):
            each.chmod(0o777)
        self.assertEqual(self.ask_as_another_user(path, "about"), "hung up")
        self.sockets.chmod(0o700)
        self.assertIn("Steered", self.vm("ctl", "list").stdout)

    def test_a_folder_that_others_could_enter_is_not_used(self):
        self.sockets.mkdir()
        self.sockets.chmod(0o777)
        answers, said, _ = self.steered(["--platform=htx"], "call total 9")
        self.assertEqual(answers, ["ok"])
        self.assertIn("mode 700", said)
        self.assert_refused(1, ["ctl", "list"], "mode 700")
