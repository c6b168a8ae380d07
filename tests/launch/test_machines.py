"""A program cannot tell the machines of a job apart by their arithmetic or their clocks."""

from harness import BUILD
from vm_jobs import PROGRAM, VM, VmJobTest

OLDER_PROCESSOR = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4"}
FAST_CLOCK = {"LD_PRELOAD": str(BUILD / "tests/launch/libfast_clock.so")}


class Machines(VmJobTest):
    def lines_of(self, environments, *words, hosts):
        """Runs a node in each environment."""
        size = len(environments)
        tasks = [self.task(rank, size, *words, hosts=hosts, **environments[rank]) for rank in range(size)]
        endings = [self.ending_of(task) for task in tasks]
        self.assertEqual([(code, errors) for code, _, errors in endings], [(0, "")] * size)
        return endings[0][1].splitlines()

    def test_math_is_the_same_on_every_processor_and_in_every_tier(self):
        lines = self.lines_of([{}, OLDER_PROCESSOR], "--jit=off", PROGRAM, "math", hosts=1)
        lines += self.lines_of([OLDER_PROCESSOR, {}], "--jit=blocking", PROGRAM, "math", hosts=2)
        lines += self.lines_of([{}, {}], PROGRAM, "math", hosts=2)
        self.assertEqual(lines, lines[:1] * 6)
        powers, root_and_square = lines[0].split()[-4:-2], lines[0].split()[-2:]
        self.assertEqual(powers, root_and_square)

    def test_math_on_one_machine_is_that_of_vm_run(self):
        alone = self.ending_of(self.launch(VM, "run", PROGRAM, "math"))[1].splitlines()
        self.assertEqual(self.lines_of([{}, {}], PROGRAM, "math", hosts=1), alone * 2)

    def test_nano_time_follows_happens_before_though_a_clock_gains(self):
        for environments in ([{}, FAST_CLOCK, {}], [FAST_CLOCK, {}, {}]):
            self.assertEqual(self.lines_of(environments, PROGRAM, "clocks", hosts=3), ["0"] * 3)
