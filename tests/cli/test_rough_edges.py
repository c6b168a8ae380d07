"""Reports that cannot be written, and paths and files as people really name and save them."""

import json
import os
import shutil
import subprocess

from cluster_harness import ClusterTest
from harness import ROOT, VM, classes


class UnwritableReports(ClusterTest):
    def assert_result_stands(self, result, complaint):
        self.assertEqual(result.returncode, 3, result.stderr)
        self.assertEqual(result.stderr.count(complaint), 1, result.stderr)

    def exiting(self, *options, command=("run",)):
        return [*command, *options, "-cp", classes(), "Probe", "exit"]

    def test_a_full_disk_under_the_statistics(self):
        for command in (["run"], ["cluster", "-n", "2"]):
            result = self.vm(*self.exiting("--stats-file=/dev/full", command=command), status=3)
            self.assert_result_stands(result, "cannot write the statistics file: No space left")

    def test_a_trace_file_that_cannot_grow(self):
        for command in (["run"], ["cluster", "-n", "2"]):
            limited = ["prlimit", "--fsize=4096", VM, *self.exiting("--trace-file=trace.json", command=command)]
            result = subprocess.run(limited, cwd=self.folder, env=self.environment, capture_output=True, text=True)
            self.assert_result_stands(result, "the trace file is cut short")
            self.assertGreater(len(json.loads((self.folder / "trace.json").read_text())["traceEvents"]), 1)

    def test_a_disk_that_is_full_from_the_start(self):
        for command in (["run"], ["cluster", "-n", "2"]):
            result = self.vm(*self.exiting("--trace-file=/dev/full", command=command), status=3)
            self.assert_result_stands(result, "the trace file is cut short")

    def test_a_reader_that_goes_away(self):
        os.mkfifo(self.folder / "pipe")
        for command in (["run"], ["cluster", "-n", "2"]):
            for option, complaint in (("--trace-file=pipe", "trace file is cut short"), ("--stats-file=pipe", "Broken pipe")):
                with self.subTest(command=command, option=option):
                    process = self.start(*command, option, "-cp", classes(), "Trouble", "exit-after-input")
                    (self.folder / "pipe").open().close()
                    self.assert_result_stands(self.finish(process), complaint)

    def test_a_closed_stderr_under_a_trace(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command in (["run"], ["cluster", "-n", "2"]):
            arguments = self.exiting("--trace=class", "--stats", command=command)
            self.assertEqual(subprocess.run([VM, *arguments], stderr=writer).returncode, 3)


class OddNames(ClusterTest):
    def test_spaces_and_letters_in_every_path(self):
        home = self.folder / "größe 大 (1)"
        self.jar(f"{home}/my app.jar", ["app/Greeter", "library/Words"], "Main-Class: app.Greeter\n")
        self.write(f"{home}/hôtes", "\ufeff# mine\r\nlocalhost slots=2  \r\n\r\n")
        reports = [f"--stats-file={home}/é.json", f"--trace-file={home}/trace é.json"]
        for command in (["run"], ["cluster", f"--hosts={home}/hôtes"]):
            self.assertEqual(self.vm(*command, *reports, home / "my app.jar").stdout, "ahoy\n")
            self.assertIn("wall_seconds", json.loads((home / "é.json").read_text()))
        self.assertIn("2 verified", self.vm("verify", home / "my app.jar").stdout)

    def test_a_cron_job_without_a_locale(self):
        del self.environment["LANG"]
        shutil.copy(ROOT / "samples/cluster/WhereAmI.java", self.write("a b/WhereAmI.java", ""))
        self.cluster(2, "--stats-file=é.json", "a b/WhereAmI.java")
        self.assertTrue((self.folder / "é.json").exists())
