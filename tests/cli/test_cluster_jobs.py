"""Starting and ending a job of the real vm, and placing its threads. tests/launch has the launcher's finer points."""

import os
import signal
import time
from pathlib import Path

from cluster_harness import SCENES, ClusterTest
from harness import ROOT, VM, printing

WHERE_AM_I = ROOT / "samples/cluster/WhereAmI.java"
DEADLINE = 5  # Seconds in which a job must end once a node is gone.


def nodes_in(output):
    return [int(line.split()[-1]) for line in output.splitlines()]


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Placing(ClusterTest):
    def test_threads_go_round_the_nodes_unless_the_program_places_them(self):
        self.assertEqual(nodes_in(self.cluster(3, WHERE_AM_I).stdout), [3, 1, 2, 0, 2, 0, 2])

    def test_one_node_is_a_cluster_and_so_is_vm_run(self):
        for result in (self.cluster(1, WHERE_AM_I), self.vm("run", WHERE_AM_I)):
            self.assertEqual(nodes_in(result.stdout), [1, 0, 0, 0, 0])

    def test_least_loaded_avoids_a_busy_node(self):
        self.assertIn("1", self.cluster(3, SCENES, "crowd").stdout)
        self.assertRegex(self.cluster(3, "--thread-placement=least-loaded", SCENES, "crowd").stdout, r"^\[[02, ]+\]")

    def test_a_node_that_does_not_exist_is_an_exception(self):
        for node in ("2", "-1"):
            self.assertIn("IllegalArgumentException", self.cluster(2, SCENES, "no-such-node", node, status=1).stderr)

    def test_sixteen_nodes_share_a_lock(self):
        result, stats = self.counted(16, "--jit=off", SCENES, "ledger", "5")
        self.assertEqual((result.stdout, stats["dsm"]["threads_per_node"][1:]), ("80\n", [1] * 15))

    def test_the_coarse_samples_print_what_they_print_on_one_node(self):
        for name, *arguments in (("RayTracer", "60", "3"), ("MonteCarlo", "3", "3"), ("NBody", "200", "3", "4")):
            program = [ROOT / f"samples/cluster/{name}.java", *arguments]
            self.assertEqual(self.cluster(3, "--pin", *program).stdout, self.vm("run", *program).stdout)


class Launching(ClusterTest):
    def test_mpirun_gives_the_number_of_nodes(self):
        self.environment["HOME"] = str(self.folder)
        mpirun = ["--allow-run-as-root", "--oversubscribe", "--mca", "oob_tcp_if_include", "lo", "-n", "4"]
        result = self.vm(*mpirun, VM, "cluster", WHERE_AM_I, executable="mpirun")
        self.assertEqual(nodes_in(result.stdout), [4, 1, 2, 3, 0, 3, 0, 3])

    def test_workers_need_no_copy_of_the_application(self):
        # A login that lands in an empty folder, with no cache of compiled sources.
        login = 'for command; do :; done; cd elsewhere && XDG_CACHE_HOME=/dev/null exec sh -c "$command"'
        self.write("login", f"#!/bin/sh\n{login}\n").chmod(0o755)
        (self.folder / "elsewhere").mkdir()
        self.write("hosts", "localhost port=22 slots=2")
        self.write("Scenes.java", SCENES.read_bytes())
        options = ["--hosts=hosts", "--ssh=./login", "--interface=lo"]
        self.assertEqual(self.cluster(3, *options, "Scenes.java", "ledger", "2").stdout, "6\n")

    def test_check_needs_no_program(self):
        self.assertIn("all nodes connect: 3", self.cluster(3, "--check").stderr)

    def test_a_wrong_command_line_is_named(self):
        for words, complaint in [
            ([], "-n"),
            (["-n", "0"], "-n"),
            (["-n", "-1"], "-n"),
            (["-n", "two"], "-n"),
            (["-n", "257"], "256"),
            (["-n", "2", "--protocol=mesi"], "lsi"),
            (["-n", "2", "--directory=none"], "home"),
            (["-n", "2", "--thread-placement=random"], "round-robin"),
            (["-n", "2", "--timeout=0"], "--timeout"),
            (["-n", "2", "--ports=9-8"], "--ports"),
            (["-n", "2", "--no-such-option"], "--no-such-option"),
        ]:
            with self.subTest(words):
                self.assert_refused(2, ["cluster", *words, WHERE_AM_I], complaint)
        self.assert_refused(2, ["cluster", "-n", "2"])
        self.assert_refused(2, ["run", "--protocol=lsi", WHERE_AM_I], "--protocol")

    def test_a_program_that_cannot_start_is_reported_once(self):
        self.write("Main.java", printing("undefined"))
        for words, complaint in [
            (["Missing"], "Missing"),
            (["-jar", "missing.jar"], "missing.jar"),
            (["Main.java"], "cannot find symbol"),
            (["--hosts=missing.txt", WHERE_AM_I], "missing.txt"),
            (["--stats-file=missing/stats.json", WHERE_AM_I], "missing/stats.json"),
        ]:
            with self.subTest(words):
                said = self.cluster(3, *words, status=1).stderr
                self.assertIn(complaint, said)
                self.assertNotIn("node ", said)
                self.assertEqual(len(set(said.splitlines())), len(said.splitlines()), said)


class Ending(ClusterTest):
    def linger(self, *options):
        """A job that has printed a line from a worker, and the processes of its three nodes."""
        # A session of its own stands for the terminal's foreground group.
        words = ["--default-signal=INT", "setsid", VM, "cluster", "-n", "3", *options, SCENES, "linger"]
        job = self.start(*words, executable="env")
        self.assertEqual(self.next_line(job.stdout), "ready\n")
        workers = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        self.assertEqual(len(workers), 2)
        return job, [job.pid, *map(int, workers)]

    def ending_of(self, job, nodes, seconds=DEADLINE):
        deadline = time.monotonic() + seconds
        while any(map(is_running, nodes)) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(list(filter(is_running, nodes)))
        result = self.finish(job)
        self.assertNotEqual(result.returncode, 0)
        return result

    def test_a_killed_node_is_named(self):
        for node in range(3):
            job, nodes = self.linger()
            os.kill(nodes[node], signal.SIGKILL)
            self.assertRegex(self.ending_of(job, nodes).stderr, rf"\Avm: node {node} .*the job ends\n\Z")

    def test_a_silent_node_is_named_after_the_timeout(self):
        job, nodes = self.linger("--timeout=2")
        os.kill(nodes[2], signal.SIGSTOP)
        self.assertRegex(self.ending_of(job, nodes, 2 + DEADLINE).stderr, r"\Avm: node 2 .* silent for 2 s")

    def test_ctrl_c_runs_the_shutdown_hooks_and_leaves_nothing(self):
        job, nodes = self.linger()
        os.killpg(job.pid, signal.SIGINT)
        result = self.ending_of(job, nodes)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (130, "hook\n", ""))
