"""Traces and statistics, and through them the options that steer the JIT and the collector."""

import json
import signal

from harness import VmTest, classes

HOT = 20_000_000


class Traces(VmTest):
    def assert_only_lines_of(self, topic, text):
        self.assertNotEqual(text, "")
        for line in text.splitlines():
            self.assertRegex(line, rf"^\[{topic}\] \d+\.\d+s node=0 \S+")

    def events(self):
        document = json.loads((self.folder / "trace.json").read_text())
        return [event for event in document["traceEvents"] if event["ph"] != "M"]

    def test_gc(self):
        result = self.probe(["--trace=gc"], "collect")
        self.assertEqual(result.stdout, "")
        self.assert_only_lines_of("gc", result.stderr)

    def test_jit(self):
        trace = self.probe(["--trace=jit", "--jit-force=Probe.sum"], "sum", "10").stderr
        self.assert_only_lines_of("jit", trace)
        self.assertRegex(trace, "Probe.*sum")

    def test_class(self):
        trace = self.probe(["--trace=class"], "echo").stderr
        self.assert_only_lines_of("class", trace)
        self.assertIn("class=java.lang.Object", trace)
        self.assertIn("class=Probe", trace)

    def test_the_filter(self):
        trace = self.vm("run", "--trace=class", "--trace-filter=app.*,Words", "-cp", classes(), "app.Greeter").stderr
        named = {word for word in trace.split() if word.startswith("class=")}
        self.assertEqual(named, {"class=app.Greeter", "class=library.Words"})

    def test_the_file_alone_records_every_topic_silently(self):
        self.assertEqual(self.probe(["--trace-file=trace.json"], "collect").stderr, "")
        self.assertLessEqual({"gc", "class"}, {event["cat"] for event in self.events()})

    def test_the_file_holds_the_printed_events(self):
        trace = self.probe(["--trace=gc", "--trace=class", "--trace-file", "trace.json"], "collect").stderr
        recorded = [f"[{event['cat']}]" for event in self.events()]
        self.assertEqual(recorded, [line.split()[0] for line in trace.splitlines()])

    def test_the_file_survives_a_kill(self):
        process = self.start("run", "--trace-file=trace.json", "-cp", classes(), "Probe", "wait")
        self.assertEqual(process.stdout.readline(), "waiting\n")
        process.kill()
        process.wait()
        self.assertIn("Probe", [event["args"].get("class") for event in self.events()])


class Statistics(VmTest):
    def read(self):
        return json.loads((self.folder / "stats.json").read_text())

    def stats(self, options, *arguments, status=0):
        self.stdout = self.probe(["--stats-file=stats.json", *options], *arguments, status=status).stdout
        return self.read()

    def test_the_summary_goes_to_stderr(self):
        result = self.probe(["--stats"], "echo")
        self.assertEqual(result.stdout, "echo\n")
        self.assertRegex(result.stderr, r"collections +\d+")

    def test_the_schema(self):
        stats = self.stats([], "collect")
        self.assertEqual(stats["schema"], 1)
        self.assertGreater(stats["wall_seconds"], 0)
        for key in ("methods_compiled", "osr_entries", "deoptimizations", "compile_seconds"):
            self.assertIn(key, stats["jit"])
        self.assertEqual(stats["gc"]["plan"], "generational")
        self.assertGreaterEqual(stats["gc"]["collections"], 1)
        self.assertGreater(stats["gc"]["pause_max_ms"], 0)
        self.assertEqual((stats["gc"]["bytes_moved_to_fpga"], stats["gc"]["bytes_moved_to_host"]), (0, 0))
        self.assertFalse({"hw", "dsm", "channels"} & set(stats))

    def test_every_ending_writes_the_file(self):
        for ending, status in (("exit", 3), ("halt", 4), ("throw", 1)):
            with self.subTest(ending):
                self.assertIn("gc", self.stats([], ending, status=status))

    def test_a_signal_writes_the_file(self):
        process = self.start("run", "--stats-file=stats.json", "-cp", classes(), "Probe", "wait")
        self.assertEqual(process.stdout.readline(), "waiting\n")
        process.send_signal(signal.SIGTERM)
        self.assertEqual(self.finish(process).returncode, 128 + signal.SIGTERM)
        self.assertIn("gc", self.read())

    def test_jit_off(self):
        self.assertNotIn("jit", self.stats(["--jit=off"], "sum", "100000"))

    def test_a_hot_loop_is_compiled_and_entered(self):
        jit = self.stats(["--jit=blocking"], "sum", str(HOT))["jit"]
        self.assertEqual(int(self.stdout), HOT * (HOT - 1) // 2)
        self.assertGreaterEqual(jit["methods_compiled"], 1)
        self.assertGreaterEqual(jit["osr_entries"], 1)
        self.assertGreater(jit["compile_seconds"], 0)

    def test_jit_print_lists_only_matching_methods(self):
        result = self.probe(["--jit-force=Probe.*", "--jit-print=Probe.sum"], "sum", "10")
        self.assertEqual(result.stdout, "45\n")
        self.assertIn("Probe.sum", result.stderr)
        self.assertNotIn("Probe.main", result.stderr)

    def test_the_plan(self):
        self.assertEqual(self.stats(["--gc=generational"], "collect")["gc"]["plan"], "generational")

    def test_gc_stress(self):
        self.assertGreaterEqual(self.stats(["--gc-stress=100"], "allocate", "2000")["gc"]["collections"], 19)

    def test_count_adds_totals_that_grow_with_the_work(self):
        plain = self.stats(["--jit=off"], "sum", "10")

        def largest_new_total(iterations):
            stats = self.stats(["--jit=off", "--count"], "sum", str(iterations))
            totals = [(name, key) for name, section in stats.items() if isinstance(section, dict) for key in section]
            return max(stats[name][key] for name, key in totals if key not in plain.get(name, {}))

        self.assertGreater(largest_new_total(1_000_000) - largest_new_total(10), 10_000_000)

    def test_guard_stress_changes_no_result(self):
        self.assertEqual(self.probe(["--guard-stress=7"], "sum", "100000").stdout, "4999950000\n")
