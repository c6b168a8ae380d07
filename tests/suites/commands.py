"""Suites that are one command, which prints its own findings and fails by its exit code."""

import argparse
import subprocess
import sys
from pathlib import Path

from .suite import ROOT, Results, Suite


def run_command(command: list[str | Path], results: Results) -> None:
    code = subprocess.run(command, cwd=ROOT, check=False).returncode
    results.record(results.suite_name, [f"ended with exit code {code}; its findings are above"] if code else [])


def lint(options: argparse.Namespace, results: Results) -> None:
    run_command([sys.executable, ROOT / "tools/checks/lint.py", "--build", options.build], results)


def fuzz(options: argparse.Namespace, results: Results) -> None:
    run_command([ROOT / "tools/sanitize", "fuzz", "--seed", str(options.seed)], results)


def races(options: argparse.Namespace, results: Results) -> None:
    run_command([ROOT / "tools/sanitize", "thread", "--seed", str(options.seed)], results)


LINT = Suite("lint", "The format and lint of every file", lint)
FUZZ = Suite("fuzz", "The parsers and decoders, under libFuzzer", fuzz)
RACES = Suite("races", "Monitors, safepoints and the shared heap, under the thread sanitizer", races, is_slow=True)
