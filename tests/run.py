#!/usr/bin/env python3
"""The one harness of all tests. tools/test builds, and then runs this.

A suite is a function that runs its tests and records the outcome of each. The harness gives every suite the same
build and seed, prints each failure with the command that repeats it, and counts.
"""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

from suites import commands, damage, generated, java, random_programs, soak, unit, unittest_folders
from suites.suite import ROOT, Results, Suite

SUITES = [
    commands.LINT,
    unit.SUITE,
    unittest_folders.LAUNCH,
    unittest_folders.COMMAND_LINE,
    damage.SUITE,
    commands.FUZZ,
    commands.RACES,
    unittest_folders.INSTALL,
    random_programs.SUITE,
    generated.SUITE,
    soak.SUITE,
    java.SUITE,
]
LARGEST_SEED = 999_999_999


def seed_of_commit() -> int:
    """From the commit's files, so that rewording it keeps its seed. Outside a Git checkout it is 1."""
    tree = subprocess.run(["git", "-C", ROOT, "rev-parse", "HEAD^{tree}"], capture_output=True, text=True, check=False)
    return int(tree.stdout[:7], 16) + 1 if tree.returncode == 0 else 1


def seed_from(text: str) -> int:
    if not 1 <= int(text) <= LARGEST_SEED:  # For 0, libFuzzer would pick a seed of its own.
        raise argparse.ArgumentTypeError(f"a seed is from 1 to {LARGEST_SEED}")
    return int(text)


def common_parser(program: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(program, description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--full", action="store_true", help="also the slow tests, and the Java tests in every mode")
    parser.add_argument("--seed", type=seed_from, default=seed_of_commit(), help="default: from the commit")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=ROOT / "build", metavar="FOLDER")
    return parser


def options_of(suite: Suite, words: list[str]) -> argparse.Namespace:
    parser = common_parser(f"tools/test {suite.name}", suite.summary)
    suite.add_options(parser)
    options = parser.parse_intermixed_args(words)
    options.vm = options.build / "bin/vm"
    if not os.access(options.vm, os.X_OK):
        parser.error(f"{options.vm} is not an executable; tools/test builds it")
    return options


def choose_suites(words: list[str]) -> list[tuple[Suite, argparse.Namespace]]:
    for suite in SUITES:
        if words[:1] == [suite.name]:
            return [(suite, options_of(suite, words[1:]))]
    listing = "".join(f"\n  {suite.name:<17}{suite.summary}" for suite in SUITES)
    parser = common_parser("tools/test [SUITE]", f"Runs every suite, or one. Each has its own --help.\n{listing}")
    is_full = parser.parse_args(words).full
    return [(suite, options_of(suite, words)) for suite in SUITES if is_full or not suite.is_slow]


def run_suite(suite: Suite, options: argparse.Namespace) -> Results:
    print(f"== {suite.name}")
    results = Results(suite.name, options)
    suite.run(options, results)
    if results.passed + results.failed == 0:
        results.record(suite.name, ["no test ran"])
    print(f"{suite.name}: {results.passed} good, {results.failed} bad")
    return results


def main() -> int:
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    # A background shell ignores SIGINT and its children inherit that. A handler here resets it for them.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    chosen = choose_suites(sys.argv[1:])
    print(f"seed: {chosen[0][1].seed}")
    all_results = [run_suite(suite, options) for suite, options in chosen]
    if failed_suites := [results.suite_name for results in all_results if results.failed]:
        print("failures in:", *failed_suites)
    passed = sum(results.passed for results in all_results)
    failed = sum(results.failed for results in all_results)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
