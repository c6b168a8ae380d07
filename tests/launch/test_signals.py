"""Signals to a whole job and to parts of it, for each way of starting one."""

import contextlib
import json
import os
import signal
import tempfile
import time
from pathlib import Path

from harness import eventually, is_running
from hosts import Network
from test_launchers import mpirun
from vm_jobs import PROGRAM, VM, VmJobTest

AWAIT = ["--stats-file=stats.json", PROGRAM, "await-signal"]


def descendants_of(process):
    children = [int(child) for task in Path(f"/proc/{process}/task").iterdir() for child in (task / "children").read_text().split()]
    return children + [descendant for child in children for descendant in descendants_of(child)]


class Signals(VmJobTest):
    def ready(self, job):
        self.assertEqual(self.next_line(job), "ready\n")
        return job

    def assert_ends_in_order(self, job, others, number, errors=r"\A\Z"):
        code, output, said = self.ending_of(job)
        self.assertEqual((code, output), (128 + number, "hook 42\n"), said)
        self.assertRegex(said, errors)
        stats = json.loads((self.folder / "stats.json").read_text())
        self.assertEqual(stats["dsm"]["nodes"], 3)  # Each node that reports adds one.
        self.assertTrue(eventually(lambda: not any(map(is_running, others))))

    def test_a_signal_to_the_process_group_lets_the_hooks_finish(self):
        for number in (signal.SIGTERM, signal.SIGHUP):
            job = self.ready(self.launch(VM, "cluster", "-n", "3", *AWAIT))
            workers = descendants_of(job.pid)
            os.killpg(job.pid, number)
            self.assert_ends_in_order(job, workers, number)

    def test_slurm_may_signal_node_0_last(self):
        master, *workers = [self.task(rank, 3, *AWAIT) for rank in range(3)]
        self.ready(master)
        for task in (*workers, master):
            task.send_signal(signal.SIGINT)
            time.sleep(0.1)
        self.assert_ends_in_order(master, [worker.pid for worker in workers], signal.SIGINT)
        self.assertEqual([self.ending_of(worker) for worker in workers], [(0, "", "")] * 2)

    def test_the_scripts_that_started_the_nodes_may_die_of_the_signal(self):
        scripts = [self.task(rank, 3, *AWAIT, under=["sh", "-c", '"$@"; true', "sh"]) for rank in range(3)]
        self.ready(scripts[0])
        for script in scripts:
            os.killpg(script.pid, signal.SIGTERM)
        self.assertEqual([self.ending_of(script)[1:] for script in scripts], [("hook 42\n", ""), ("", ""), ("", "")])

    def test_under_mpirun(self):
        job = self.ready(self.launch(*mpirun(3), VM, "cluster", *AWAIT, TMPDIR=str(self.folder)))
        nodes = descendants_of(job.pid)
        for node in nodes:
            os.kill(node, signal.SIGTERM)
        self.assert_ends_in_order(job, nodes, signal.SIGTERM, errors="non-zero")

    def test_through_an_ssh_that_a_script_starts(self):
        cleanups = self.enterContext(contextlib.ExitStack())
        network = Network(cleanups, Path(cleanups.enter_context(tempfile.TemporaryDirectory())), 2)
        self.write("hosts", f"{network.address_of(1)} slots=2")
        self.write("login", f'#!/bin/sh\n{network.ssh} "$@"\nexit\n').chmod(0o755)
        words = [VM, "cluster", "--hosts=hosts", "--ssh=./login", *AWAIT]
        job = self.ready(self.launch(*network.hosts[0].enter, "env", f"--chdir={self.folder}", *words))
        server = int((network.files_of(1) / "server.pid").read_text())
        remote = [one for one in descendants_of(server) if Path(f"/proc/{one}/comm").read_text() == "vm\n"]
        self.assertEqual(len(remote), 3)  # Two workers, and the process that has started them.
        for process in remote:
            os.kill(process, signal.SIGTERM)
        os.killpg(job.pid, signal.SIGTERM)
        self.assert_ends_in_order(job, remote, signal.SIGTERM)

    def test_a_signal_to_one_worker_goes_to_the_program(self):
        job = self.ready(self.launch(VM, "cluster", "-n", "3", "-Dhook.millis=0", *AWAIT))
        workers = descendants_of(job.pid)
        os.kill(workers[0], signal.SIGTERM)
        self.assert_ends_in_order(job, workers, signal.SIGTERM, errors=r"\Avm: node 1 .* got signal 15 .*\n\Z")

    def test_a_handler_of_the_program_hears_a_signal_to_all_nodes_once(self):
        job = self.ready(self.launch(VM, "cluster", "-n", "3", PROGRAM, "count-signals"))
        os.killpg(job.pid, signal.SIGUSR1)
        self.assertEqual(self.next_line(job), "1\n")
        time.sleep(1.6)
        job.terminate()
        self.assertEqual(self.ending_of(job), (143, "", ""))

    def test_workers_end_if_node_0_is_killed_during_the_hooks(self):
        job = self.ready(self.launch(VM, "cluster", "-n", "3", "-Dhook.millis=100000", *AWAIT))
        workers = descendants_of(job.pid)
        os.killpg(job.pid, signal.SIGTERM)
        job.kill()
        self.assertTrue(eventually(lambda: not any(map(is_running, workers))))
