"""Jobs on this machine."""

import os
import signal
import socket
import time
from pathlib import Path

from harness import DEADLINE, JobTest, is_running


class Starting(JobTest):
    def test_nodes_are_separate_processes_on_loopback(self):
        for nodes in (1, 2, 4, 16):
            members = self.run_well(f"--nodes={nodes}")
            self.assertEqual(len({member.process for member in members}), nodes)
            self.assertEqual({member.addresses for member in members}, {"127.0.0.1"})

    def test_a_host_file_that_names_only_this_machine_needs_no_ssh(self):
        members = self.run_well(f"--hosts={self.write('hosts', 'localhost slots=3')}", "--ssh=false")
        self.assertEqual([member.addresses for member in members], ["127.0.0.1"] * 3)

    def test_pin_divides_the_cores(self):
        cores = os.sched_getaffinity(0)
        if len(cores) < 2:
            self.skipTest("there is only one core")
        _, members = self.linger("--nodes=2", "--pin")
        shares = []
        for member in members:
            threads = os.listdir(f"/proc/{member.process}/task")
            (share,) = {frozenset(os.sched_getaffinity(int(thread))) for thread in threads}
            shares.append(share)
        self.assertEqual((shares[0] | shares[1], shares[0] & shares[1]), (cores, set()))

    def test_the_secret_is_in_no_command_line_or_environment(self):
        _, members = self.linger("--nodes=2", env={})
        for name in ("cmdline", "environ"):
            self.assertNotRegex(Path(f"/proc/{members[1].process}/{name}").read_text(), "[0-9a-f]{64}")

    def test_a_taken_port_is_named(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            self.assertIn(f"any of the ports {port}-{port}", self.refusal_of("--nodes=2", f"--ports={port}"))

    def test_wrong_options_are_named(self):
        for words, code, message in [
            ([], 2, "say how many nodes"),
            (["--nodes=257"], 2, "the most is 256"),
            (["--nodes=2", "--timeout=0"], 2, "at least 1 second"),
            (["--nodes=2", "--ports=9-8"], 2, "--ports=9-8 is not a range"),
            (["--nodes=2", "--ports=1-70000"], 2, "is not a range"),
            (["--nodes=2", "--interface=10.0.0.0/33"], 2, "is neither a name"),
            (["--nodes=2", "--interface=nosuch0"], 1, "which has lo 127.0.0.1"),
            ([f"--hosts={self.folder}/none"], 1, "No such file"),
            ([f"--hosts={self.folder}"], 1, "Is a directory"),
            (["--hosts=/dev/zero"], 1, "larger than 1 MB"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.refusal_of(*words, code=code))


class Ending(JobTest):
    def test_a_killed_worker_is_named_once(self):
        job, members = self.linger("--nodes=4")
        os.kill(members[2].process, signal.SIGKILL)
        self.assertRegex(self.last_words(job, members), r"\Avm: node 2 .*was killed by signal 9.*\n\Z")

    def test_a_killed_launcher_is_named_once(self):
        job, members = self.linger("--nodes=4")
        job.kill()
        self.assertRegex(self.last_words(job, members), r"\Avm: node 0 .* closed its connection; the job ends\n\Z")

    def test_ctrl_c_ends_the_job_by_way_of_node_0(self):
        job, members = self.linger("--nodes=4", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        os.killpg(job.pid, signal.SIGINT)
        self.assertRegex(self.last_words(job, members), r"\Avm: node 0 .*\n\Z")

    def test_a_silent_worker_is_named_after_the_timeout_and_killed(self):
        job, members = self.linger("--nodes=3", "--timeout=1")
        os.kill(members[2].process, signal.SIGSTOP)
        self.assertRegex(self.last_words(job, members, 1 + DEADLINE), r"\Avm: node 2 .* silent for 1 s.*\n\Z")

    def test_a_job_that_is_idle_or_suspended_as_a_whole_is_not_silent(self):
        job, members = self.linger("--nodes=3", "--timeout=1")
        os.killpg(job.pid, signal.SIGSTOP)
        time.sleep(1.3)
        os.killpg(job.pid, signal.SIGCONT)
        time.sleep(1.3)
        self.assertTrue(all(is_running(member.process) for member in members))

    def test_a_worker_can_fail_the_job(self):
        job = self.start("--nodes=3", "fail")
        self.assertEqual((self.last_words(job, []), job.returncode), ("vm: out of luck\n", 7))

    def test_a_worker_that_exits_early_fails_the_job_whatever_its_code(self):
        self.assertRegex(self.last_words(self.start("--nodes=3", "exit"), []), "^vm: node 2 .*exited with code 0")
