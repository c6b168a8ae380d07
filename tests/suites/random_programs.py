"""Runs random programs on stock java, on the interpreter and on the JIT, and reports the seeds on which they differ.

Programs are compiled and run in batches, since starting javac or a VM costs far more than one of them.
A program that once differed is kept in tests/random_programs, and is part of every run.
"""

import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

from . import oracle, program_generator
from .suite import ROOT, Results, Suite

PROGRAMS = ROOT / "tests/random_programs"
# With `blocking` a program goes through quick code to optimised code. Only `quick` has quick code meet the wild inputs.
MODES = ["--jit=off", "--jit=quick", "--jit=blocking"]
BATCH_SIZE = 100
SECONDS_PER_PROGRAM = 20


def answers(launcher: list[str], classes: Path, seeds: list[str]) -> dict[str, str]:
    """Each seed's line. If a program ends the VM, its answer says how, and the rest run in a new one."""
    found: dict[str, str] = {}
    while left := [seed for seed in seeds if seed not in found]:
        limit = ["timeout", str(60 + SECONDS_PER_PROGRAM * len(left))]
        command = [*limit, *launcher, "-cp", str(classes), "Program", *left]
        result = subprocess.run(command, capture_output=True, text=True, env=oracle.environment(), check=False)
        lines = result.stdout.splitlines()
        found |= zip(left, lines)
        if len(lines) < len(left):
            found[left[len(lines)]] = " ".join([oracle.describe_exit(result.returncode), *oracle.tail(result.stderr)])
    return found


def run_batch(options: argparse.Namespace, seeds: list[str], folder: Path, results: Results) -> None:
    sources = [folder / f"Program{seed}.java" for seed in seeds]
    for seed, source in zip(seeds, sources):
        kept = PROGRAMS / source.name
        source.write_text(kept.read_text() if kept.exists() else program_generator.write_program(int(seed)))
    javac = [str(oracle.jdk() / "bin/javac"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn"]
    subprocess.run([*javac, "-d", folder, PROGRAMS / "Program.java", *sources], check=True)
    expected = answers([str(oracle.jdk() / "bin/java"), "-Xint"], folder, seeds)
    modes = options.mode or MODES
    actual = {mode: answers([str(options.vm), "run", *shlex.split(mode)], folder, seeds) for mode in modes}
    for seed in seeds:
        has_answer = expected[seed].startswith(f"{seed} ")
        wrong = [mode for mode in modes if actual[mode][seed] != expected[seed] or not has_answer]
        problems = [f"with {mode}: {actual[mode][seed]}; java: {expected[seed]}" for mode in wrong]
        results.record(f"program {seed}", problems, [f"--first={seed}", "--count=1", *(f"--mode={mode}" for mode in wrong)])


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first", type=int, help="the seed of the first program (default: --seed)")
    parser.add_argument("--count", type=int, default=60, help="how many programs (default: 60)")
    parser.add_argument("--mode", action="append", metavar="OPTIONS", help=f"repeatable; default: {' '.join(MODES)}")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the sources and classes there")


def run(options: argparse.Namespace, results: Results) -> None:
    first = options.seed if options.first is None else options.first
    seeds = [str(seed) for seed in range(first, first + options.count)]
    seeds += sorted({path.stem.removeprefix("Program") for path in PROGRAMS.glob("Program?*.java")} - set(seeds))
    for start in range(0, len(seeds), BATCH_SIZE):
        with tempfile.TemporaryDirectory(prefix="ferry-fuzz-") as scratch:
            folder = options.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            run_batch(options, seeds[start : start + BATCH_SIZE], folder, results)


SUITE = Suite("random-programs", "The compilers, against stock java", run, add_options)
