"""Jobs under the real mpirun, and in the environment that srun gives its tasks."""

import os
import signal

from harness import JobTest, eventually, members_in


def mpirun(nodes):
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return ["mpirun", *as_root, "--oversubscribe", "--mca", "oob_tcp_if_include", "lo", "-n", str(nodes)]


class Mpirun(JobTest):
    def setUp(self):
        super().setUp()
        self.environment = {**os.environ, "TMPDIR": str(self.folder)}  # A killed mpirun leaves its files.

    def test_the_launcher_gives_the_number_of_nodes(self):
        for nodes in (1, 4):
            members = self.run_well(under=mpirun(nodes))
            self.assertEqual([member.addresses for member in members], ["127.0.0.1"] * nodes)

    def test_a_single_process_may_start_a_job_of_its_own(self):
        self.assertEqual(len(self.run_well("--nodes=3", under=mpirun(1))), 3)

    def test_another_number_is_refused(self):
        self.assertIn("-n 3 contradicts the launcher", self.refusal_of("--nodes=3", under=mpirun(2), code=2))

    def test_a_killed_node_is_named(self):
        job, members = self.linger(under=mpirun(3))
        os.kill(members[2].process, signal.SIGKILL)
        self.assertIn("vm: node 2 ", self.last_words(job, members))

    def test_a_killed_mpirun_leaves_no_node(self):
        job, members = self.linger(under=mpirun(3), env=self.environment)
        job.kill()
        self.last_words(job, members)

    def test_a_launcher_without_pmix_is_named(self):
        self.assertIn("does not offer PMIx", self.refusal_of(env={"PMI_RANK": "0"}))


class SlurmStep(JobTest):
    def task(self, rank, *words):
        numbers = {"PROCID": rank, "STEP_NUM_TASKS": 3, "STEP_NUM_NODES": 1, "JOB_ID": 7, "STEP_ID": 0, "SRUN_COMM_PORT": 9}
        variables = {f"SLURM_{name}": str(number) for name, number in numbers.items()}
        return self.start(*words, env={"HOME": str(self.folder), **variables})

    def test_the_ticket_is_a_private_file_while_the_nodes_connect(self):
        ticket = self.folder / ".cache/ferry/jobs/7.0.9"
        tasks = [self.task(1), self.task(0)]
        self.assertTrue(eventually(ticket.exists))
        self.assertEqual(ticket.stat().st_mode & 0o777, 0o600)
        tasks.append(self.task(2))
        outputs = [task.communicate(timeout=60)[0] for task in tasks]
        self.assertEqual([task.returncode for task in tasks], [0, 0, 0])
        self.assertEqual(len(members_in(outputs[1].splitlines())), 3)
        self.assertFalse(ticket.exists())

    def test_a_home_that_is_not_shared_is_named(self):
        self.assertIn("use srun --mpi=pmix", self.task(1, "--timeout=1").communicate(timeout=60)[1])
