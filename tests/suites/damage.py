"""Runs randomly damaged class files. Each must be refused or run safely, with its main method compiled by each tier."""

import os
import select
import signal
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from . import oracle
from .suite import Suite

QUIET_SECONDS = 1  # Then the VM is asked what it is doing.
HANG_SECONDS = 120
LOOPS = "loops"


def is_readable(stream, seconds):
    return bool(select.select([stream], [], [], seconds)[0])


def dump_threads(process, stream):
    """None if the VM does not answer."""
    process.send_signal(signal.SIGQUIT)
    text = b""
    while b"End of thread dump" not in text:
        more = stream.read(1 << 16) if is_readable(stream, HANG_SECONDS) else b""
        if not more:
            return None
        text += more
    return text


def await_outcome(process, is_ferry):
    for _ in range(HANG_SECONDS // QUIET_SECONDS):
        if is_readable(process.stdout, QUIET_SECONDS):
            line = process.stdout.readline().decode()
            return line.split(" ", 1)[1].strip() if line else f"FAIL: died\n{process.stderr.read().decode()}"
        if not is_ferry:
            return LOOPS
        dump = dump_threads(process, process.stderr)
        if dump is None:
            return "FAIL: died, or is deaf to SIGQUIT"
        # One that only waits for the compiler is not busy.
        if b"at Victims" in dump and not is_readable(process.stdout, 0) and is_main_busy(process):
            return LOOPS
    return "FAIL: hangs outside the damaged code"


def is_main_busy(process):
    def main_ticks():
        main = sorted(os.listdir(f"/proc/{process.pid}/task"), key=int)[1]
        return int(Path(f"/proc/{process.pid}/task/{main}/stat").read_text().rsplit(")", 1)[1].split()[11])

    before = main_ticks()
    return not is_readable(process.stdout, 0.3) and main_ticks() > before


def run_all(launcher, options, is_ferry):
    """The outcome of each mutant. A VM runs on until one of them loops for ever."""
    outcomes = {}
    end = options.first + options.count
    while (first := options.first + len(outcomes)) < end:
        program = ["-Xmx64m", "-cp", oracle.compile_folder("tests/damage"), "Damage", options.seed, first, end]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        with tempfile.TemporaryDirectory() as folder:
            with subprocess.Popen([*launcher, *map(str, program)], cwd=folder, env=oracle.environment(), **pipes) as process:
                if not is_ferry:
                    is_readable(process.stdout, 5)  # It may be slow to start.
                for index in range(first, end):
                    outcomes[index] = await_outcome(process, is_ferry)
                    if outcomes[index].startswith((LOOPS, "FAIL")):
                        break
                process.kill()
    return outcomes


def add_options(parser):
    parser.add_argument("--first", type=int, default=0, help="the number of the first mutant")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--compare", action="store_true", help="also list the mutants that end differently on java")


def run(options, results):
    for tier in ("--jit=quick", "--jit=blocking"):
        launcher = [options.vm, "run", tier, "--jit-force=Victims$*.call,Victims$*.fib*"]
        outcomes = run_all(launcher, options, is_ferry=True)
        failures = {index: outcome for index, outcome in outcomes.items() if outcome.startswith("FAIL")}
        for index, outcome in failures.items():
            results.record(f"mutant {index}, with {tier}", [outcome], [f"--first={index}", "--count=1"])
        if not failures:
            results.record(f"mutants with {tier}", [])
    if options.compare:
        for index, expected in run_all([oracle.jdk() / "bin/java", "-Xint"], options, is_ferry=False).items():
            if expected != outcomes[index]:
                print(f"{index}: java {expected}, vm {outcomes[index].splitlines()[0]}")
    kinds = Counter(outcome if outcome.startswith("refused") else outcome.split()[0] for outcome in outcomes.values())
    print(", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))


SUITE = Suite("damage", "That no class file crashes the VM", run, add_options)
