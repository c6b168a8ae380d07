"""An FPGA on every node of a cluster."""

import json
import re
import subprocess

from harness import JDK, ROOT
from steering import KERNELS, SteeringTest

DEVICES = ROOT / "tests/cli/cluster/Devices.java"
TOTAL = "--map=Devices.total=total:model"


class EveryNode(SteeringTest):
    def on_nodes(self, nodes, *arguments):
        options = ["-n", str(nodes), "--stats-file=stats.json", f"--kernel-path={KERNELS}"]
        if DEVICES in arguments:  # Its bodies differ from their kernels, to show which of the two ran.
            options.append("--trust-kernels")
        result = self.vm("cluster", *options, *arguments)
        return result, json.loads((self.folder / "stats.json").read_text())

    def test_the_search_sample_prints_what_it_prints_on_java(self):
        jar = self.vm("classpath").stdout.strip()
        subprocess.run([JDK / "bin/javac", "-cp", jar, "-d", self.folder, *(ROOT / "samples/align").glob("*.java")], check=True)
        program = ["Search", *[ROOT / "samples/align/proteins.fasta"] * 2]
        expected = subprocess.check_output([JDK / "bin/java", "-cp", f"{jar}:{self.folder}", *program], text=True)
        options = ["--map=Align.align=smith-waterman", "--verify-kernels", "--trace=hw", "-cp", self.folder]
        result, stats = self.on_nodes(3, *options, *program)
        self.assertEqual(result.stdout, expected)
        self.assertEqual([stats["hw"][key] for key in ("kernel_calls", "mismatches", "reconfigurations")], [144, 0, 3])
        for node in range(3):
            self.assertEqual(len(re.findall(rf"node={node} call .* on=fpga", result.stderr)), 48)
        self.assertGreater(stats["gc"]["bytes_moved_to_fpga"], 0)
        self.assertRegex(" ".join(stats["notes"]), r"Node 2: In modelled time")

    def test_a_kernel_reads_what_another_node_has_written(self):
        for protocol in ("lsi", "esu", "adaptive"):
            with self.subTest(protocol):
                result, _ = self.on_nodes(3, f"--protocol={protocol}", TOTAL, DEVICES, "reads")
                self.assertEqual(result.stdout, "[5000, 10000, 15000]\n[20000, 25000, 30000]\n")

    def test_other_nodes_read_what_a_kernel_has_written(self):
        program = ["--map=Devices.encrypt=triple-des", DEVICES, "writes"]
        alone = self.vm("run", "--trust-kernels", *program).stdout.splitlines()
        lines = self.on_nodes(3, *program)[0].stdout.splitlines()
        self.assertEqual(lines[:2], alone)
        self.assertEqual(len(set(lines)), 6)
        self.assertEqual(self.on_nodes(3, "--protocol=lsi", *program)[0].stdout.splitlines(), lines)

    def test_annotations_and_mappings_hold_on_every_node(self):
        self.assertEqual(
            self.on_nodes(3, "--platform=xd1", DEVICES, "steering")[0].stdout.splitlines(),
            [
                "[3, 3, 3]",
                "[-3, -3, -3]",
                "[-3 on 0, -3 on 1, 3 on 2]",
                "[3, 3, 3]",
                "[-3, -3, -3]",
                "[refused, refused, refused]",
            ],
        )

    def test_each_node_places_its_own_copy(self):
        self.assertEqual(self.on_nodes(3, "--platform=xd1", DEVICES, "placement")[0].stdout, "[HOST, FPGA, HOST]\n")
        result, _ = self.on_nodes(3, TOTAL, "--prefer=Devices.table", DEVICES, "preferred")
        self.assertEqual(result.stdout, "[FPGA, FPGA, FPGA]\n")

    def test_modelled_time_follows_a_start_and_a_join(self):
        result, stats = self.on_nodes(3, TOTAL, DEVICES, "clock")
        times = [float(word) for word in re.findall(r"[\d.E-]+", result.stdout)]
        self.assertEqual(times, sorted(set(times)))
        self.assertEqual(len(times), 6)
        self.assertLess(times[-1], stats["hw"]["modelled_seconds"])
        self.assertLess(stats["hw"]["modelled_seconds"], 1.5 * times[-1])

    def test_a_mapping_that_only_a_worker_uses_is_not_called_unused(self):
        result, _ = self.on_nodes(2, TOTAL, DEVICES, "on-worker")
        self.assertEqual((result.stdout, result.stderr), ("4\n", ""))

    def test_a_wrong_mapping_is_refused_once(self):
        result = self.vm("cluster", "-n", "3", "--map=Devices.totl=fft", DEVICES, "reads", status=1)
        self.assertEqual(result.stderr.count("did you mean `total`?"), 1)

    def test_ctl_steers_all_nodes(self):
        process = self.start("cluster", "-n", "2", "--platform=xd1", "--trust-kernels", f"--kernel-path={KERNELS}", DEVICES, "live")

        def results():
            process.stdin.write("x")
            process.stdin.flush()
            return process.stdout.readline()

        self.assertEqual(results(), "[-4, -4]\n")
        self.ctl(process, "select", "Devices.total", "total:model")
        self.assertEqual(results(), "[4, 4]\n")
        self.assertRegex(self.ctl(process), r"(?s)node 0\n.*total: calls=1 .*node 1\n.*total: calls=1 ")
        self.end(process)
