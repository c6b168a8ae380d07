"""The section of tools/bench that runs programs at a usual size and at ten times that, and compares their costs.

Time is CPU time, which other work on the machine disturbs least. Both costs are net of a run of size zero, since
start-up would otherwise flatter the ratios.
"""

import os
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.cluster_bench import TIMEOUT_SECONDS, ClusterBenchError, print_row, require, resident_megabytes

FACTOR = 10
ROUNDS = 3
SAMPLE_SECONDS = 0.01


@dataclass
class Case:
    label: str  # Of the larger size.
    program: str
    size: int  # The usual one.
    options: tuple[str, ...] = ()
    nodes: int = 1
    heap_megabytes: int = 0  # At the usual size, if it grows with the size.
    rounds: int = ROUNDS


CASES = [
    Case("2,000 threads", "ManyThreads", 200),
    Case("50,000 classes", "ManyClasses", 5000),
    Case("4 GB heap, half live", "FullHeap", 205, heap_megabytes=410),
    Case("400 MB spilled to FPGA", "FullHeap", 40, ("-Xmx8m", "--platform-set=fpga.memory_mib=1024")),
    Case("list of 10 million", "LongList", 1_000_000),
    Case("the same, sent to a node", "LongList", 1_000_000, nodes=2, rounds=1),
]


@dataclass
class Cost:
    stdout: str
    cpu_seconds: float
    peak_megabytes: float


def run(command: list[str]) -> Cost:
    """The costs are those of all nodes together. Node 0 waits for its workers, so its CPU time includes theirs."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    peak_megabytes = 0.0
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr)
        while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            peak_megabytes = max(peak_megabytes, resident_megabytes(process.pid))
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(SAMPLE_SECONDS)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        require(status == 0, f"{shlex.join(command)} ended with {process.returncode}\n{stderr.read()[-2000:]}")
        return Cost(stdout.read(), usage.ru_utime + usage.ru_stime, max(peak_megabytes, usage.ru_maxrss / 1024))


def least_cost(case: Case, multiple: int, vm: list[str], java: list[str], classes: Path) -> Cost:
    executable, _, *options = vm
    launcher = vm if case.nodes == 1 else [executable, "cluster", "-n", str(case.nodes), *options]
    heap = [f"-Xmx{case.heap_megabytes * max(multiple, 1)}m"] if case.heap_megabytes else []
    program = ["-cp", str(classes), case.program, str(case.size * multiple)]
    expected = run([*java, *heap, *program]).stdout
    costs = [run([*launcher, *case.options, *heap, *program]) for _ in range(case.rounds)]
    require(all(cost.stdout == expected for cost in costs), "its output differs from java's")
    return Cost(expected, min(cost.cpu_seconds for cost in costs), min(cost.peak_megabytes for cost in costs))


def measure(vm: list[str], java: list[str], classes: Path) -> bool:
    print_row("Ten times the size", "1x, CPU s", "10x, CPU s", "ratio", "1x, MB", "10x, MB", "ratio")
    succeeded = True
    for case in CASES:
        try:
            empty, *sized = (least_cost(case, multiple, vm, java, classes) for multiple in (0, 1, FACTOR))
        except ClusterBenchError as error:
            print(f"{case.label:<26}FAILED: {error}", flush=True)
            succeeded = False
            continue
        seconds = [cost.cpu_seconds - empty.cpu_seconds for cost in sized]
        memory = [cost.peak_megabytes - empty.peak_megabytes for cost in sized]
        time_cells = [*(f"{value:.3f}" for value in seconds), f"{seconds[1] / seconds[0]:.1f}x"]
        print_row(case.label, *time_cells, *(f"{value:.0f}" for value in memory), f"{memory[1] / memory[0]:.1f}x")
    print()
    return succeeded
