"""Jobs of the real vm that run programs/Remote.java. As the tasks of a Slurm step, the nodes are the test's own
children, so it can give each its own environment, and come between them."""

import os
import select
from pathlib import Path

from harness import BUILD, JobTest, eventually

VM = str(BUILD / "bin/vm")
PROGRAM = str(Path(__file__).parent / "programs/Remote.java")
HANG_SECONDS = 60


class VmJobTest(JobTest):
    def setUp(self):
        super().setUp()
        self.ticket = self.folder / ".cache/ferry/jobs/7.0.9"
        cache = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "XDG_CACHE_HOME": cache}

    def launch(self, *words, **variables):
        """With no signal ignored."""
        return self.spawn(["env", "--default-signal", *map(str, words)], env={**self.environment, **variables}, cwd=self.folder)

    def task(self, rank, size, *words, hosts=1, under=(), **variables):
        numbers = {"PROCID": rank, "STEP_NUM_TASKS": size, "STEP_NUM_NODES": hosts, "JOB_ID": 7, "STEP_ID": 0, "SRUN_COMM_PORT": 9}
        variables.update({f"SLURM_{name}": str(number) for name, number in numbers.items()})
        return self.launch(*under, VM, "cluster", "--interface=lo", *words, **variables)

    def ticket_words(self):
        self.assertTrue(eventually(self.ticket.exists, HANG_SECONDS))
        return self.ticket.read_text().split()

    def next_line(self, process):
        self.assertTrue(select.select([process.stdout], [], [], HANG_SECONDS)[0], "nothing was printed")
        return process.stdout.readline()

    def ending_of(self, process):
        output, errors = process.communicate(timeout=HANG_SECONDS)
        return process.returncode, output, errors
