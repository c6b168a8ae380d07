#!/usr/bin/env python3
"""Runs random programs on stock java, on the interpreter and on the JIT, and reports the seeds on which they differ.

Programs are compiled and run in batches, since starting javac or a VM costs far more than one of them.
A program that once differed is kept in this folder, and is part of every run.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

HERE = Path(__file__).resolve().parent

if TYPE_CHECKING:
    from tests import run_java_tests as tests
    from tests.random_programs import generator
else:  # By their own folders, because an installed package called "tests" would hide this one.
    sys.path.insert(0, str(HERE.parent))
    import generator
    import run_java_tests as tests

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
        result = subprocess.run(command, capture_output=True, text=True, env=tests.environment(), check=False)
        lines = result.stdout.splitlines()
        found |= zip(left, lines)
        if len(lines) < len(left):
            found[left[len(lines)]] = " ".join([tests.describe_exit(result.returncode), *tests.tail(result.stderr)])
    return found


def count_disagreements(options: argparse.Namespace, seeds: list[str], folder: Path) -> int:
    sources = [folder / f"Program{seed}.java" for seed in seeds]
    for seed, source in zip(seeds, sources):
        kept = HERE / source.name
        source.write_text(kept.read_text() if kept.exists() else generator.write_program(int(seed)))
    javac = [str(tests.jdk() / "bin/javac"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn"]
    subprocess.run([*javac, "-d", folder, HERE / "Program.java", *sources], check=True)
    expected = answers([str(tests.jdk() / "bin/java"), "-Xint"], folder, seeds)
    differing = set()
    for mode in options.mode or MODES:
        actual = answers([str(options.vm), "run", *shlex.split(mode)], folder, seeds)
        for seed in seeds:
            if actual[seed] != expected[seed] or not expected[seed].startswith(f"{seed} "):
                print(f"FAIL seed {seed} with {mode}: {actual[seed]}; java: {expected[seed]}")
                replay = [sys.argv[0], f"--vm={options.vm}", f"--first={seed}", "--count=1", f"--mode={mode}"]
                print(f"    replay with: python3 {shlex.join(replay)}")
                differing.add(seed)
    return len(differing)


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare Ferry's tiers with stock java on random programs.")
    parser.add_argument("--vm", type=Path, required=True, help="the executable to test")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("--count", type=int, default=60, help="how many programs (default: 60)")
    parser.add_argument("--mode", action="append", metavar="OPTIONS", help=f"repeatable; default: {' '.join(MODES)}")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the sources and classes there")
    options = parser.parse_args()
    seeds = [str(seed) for seed in range(options.first, options.first + options.count)]
    seeds += sorted({path.stem.removeprefix("Program") for path in HERE.glob("Program?*.java")} - set(seeds))
    failed = 0
    for start in range(0, len(seeds), BATCH_SIZE):
        with tempfile.TemporaryDirectory(prefix="ferry-fuzz-") as scratch:
            folder = options.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            failed += count_disagreements(options, seeds[start : start + BATCH_SIZE], folder)
    print(f"{len(seeds) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
