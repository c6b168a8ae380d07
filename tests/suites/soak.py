"""Runs Soak.java with an FPGA on every node. Its results must be stock java's, and what it holds must not grow.

Growth is the last third of the run against the middle third; the first is for warming up. A run by rounds is judged by
its heaps, classes, threads and files. A run by the clock must be long enough for the compilers to settle, since its
resident memory is judged too.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from . import oracle
from .suite import ROOT, Suite

UNLIMITED = 10**9
HANG_SECONDS = 600
# What a figure may gain: a share of itself, and an amount. A round defines 18 classes and starts 6 threads.
ALLOWANCES = {"heap MB": (0.05, 0.25), "classes": (0, 60), "threads": (0, 8), "files": (0, 4), "resident MB": (0.05, 0)}


def sample_processes(node0, series):
    """Adds one reading of all nodes together, unless they are just starting or ending."""
    try:
        nodes = [node0, *Path(f"/proc/{node0}/task/{node0}/children").read_text().split()]
        pages = sum(int(Path(f"/proc/{node}/statm").read_text().split()[1]) for node in nodes)
        threads, files = (sum(len(os.listdir(f"/proc/{node}/{kind}")) for node in nodes) for kind in ("task", "fd"))
    except OSError:
        return
    series["resident MB"].append(pages * os.sysconf("SC_PAGESIZE") / 2**20)
    series["threads"].append(threads)
    series["files"].append(files)


def watch(command, seconds):
    """The program's stdout, and the readings of each figure in the order of time."""
    series = defaultdict(list)
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        with subprocess.Popen(command, env=oracle.environment(), stdout=stdout, stderr=stderr) as process:
            while process.poll() is None and time.monotonic() < deadline:
                sample_processes(process.pid, series)
                time.sleep(0.05)
            code = process.poll()
            process.kill()
        stdout.seek(0)
        stderr.seek(0)
        if code != 0:
            said = oracle.tail(stderr.read())
            raise oracle.TestError("\n".join([f"ended with {oracle.describe_exit(code)}", *said, shlex.join(command)]))
        output = stdout.read()
    censuses = defaultdict(list)
    for rounds, heap_bytes, classes in re.findall(r"^census rounds=(\d+) .* heap_bytes=(\d+) classes=(\d+)", output, re.M):
        censuses[rounds].append((int(heap_bytes) / 2**20, int(classes)))
    series["heap MB"] = [sum(megabytes for megabytes, _ in nodes) for nodes in censuses.values()]
    series["classes"] = [sum(classes for _, classes in nodes) for nodes in censuses.values()]
    return output, series


def results(output):
    return [line for line in output.splitlines() if not line.startswith("census")]


def median_by_third(readings):
    thirds = [sorted(readings[len(readings) * part // 3 : len(readings) * (part + 1) // 3]) for part in range(3)]
    return [third[len(third) // 2] for third in thirds]


def soak(options, nodes):
    """What is wrong with one run; empty if it passed."""
    program = ["-cp", str(oracle.compile_folder("tests/soak")), "Soak", str(options.seed)]
    launcher = [str(options.vm), *(["run"] if nodes == 1 else ["cluster", "-n", str(nodes)]), "-Xmx64m"]
    kernel = [f"--kernel-path={ROOT}/tests/kernels", "--map=Soak.total=total:model", "--trust-kernels", "-Dsoak.kernel=true"]
    seconds = options.minutes * 60
    limits = [UNLIMITED, seconds] if seconds else [options.rounds, UNLIMITED]
    command = [*launcher, *kernel, *options.vm_option, *program, *map(str, limits)]
    output, series = watch(command, seconds + HANG_SECONDS)

    rounds = re.findall(r"^rounds (\d+)$", output, re.M)[0]
    java = [str(oracle.jdk() / "bin/java"), *program, rounds, str(UNLIMITED)]
    expected, _ = watch(java, seconds + HANG_SECONDS)
    problems = [f"{ours}, but java has {its}" for ours, its in zip(results(output), results(expected), strict=True) if ours != its]

    print(f"{nodes} node(s), {rounds} rounds; the median of each third of the run")
    for name, (share, amount) in ALLOWANCES.items():
        first, middle, last = median_by_third(series[name])
        print(f"    {name:<12}{first:>10.1f}{middle:>10.1f}{last:>10.1f}", flush=True)
        if last > middle * (1 + share) + amount and (seconds or name != "resident MB"):
            problems.append(f"{name} grew from {middle:.1f} to {last:.1f}")
    return problems and [*problems, shlex.join(command)]


def add_options(parser):
    parser.add_argument("--vm-option", action="append", default=[], metavar="OPTION", help="as --vm-option=--jit=off")
    parser.add_argument("--nodes", type=int, action="append", metavar="N", help="1 means vm run; default: 1, then 3")
    parser.add_argument("--rounds", type=int, default=96, help="at least 12 (default: 96)")
    parser.add_argument("--minutes", type=float, default=0, help="run by the clock, in place of --rounds")


def run(options, results):
    if options.rounds < 12 or options.minutes < 0:
        sys.exit("--rounds must be at least 12, and --minutes not negative")
    for nodes in options.nodes or [1, 3]:
        try:
            problems = soak(options, nodes)
        except oracle.TestError as error:
            problems = str(error).splitlines()
        replay = [f"--nodes={nodes}", f"--rounds={options.rounds}", f"--minutes={options.minutes}"]
        results.record(f"on {nodes} node(s)", problems, replay + [f"--vm-option={word}" for word in options.vm_option])


SUITE = Suite("soak", "That a long run stays right, and does not grow", run, add_options)
