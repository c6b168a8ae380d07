"""Runs the doctest executables, and reads their JUnit reports."""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from .oracle import describe_exit
from .suite import ROOT, Results, Suite

HANG_SECONDS = 900


def problems_by_case(report: Path) -> dict[str, list[str]]:
    problems: dict[str, list[str]] = defaultdict(list)
    for case in ElementTree.parse(report).iter("testcase"):
        findings = [finding for finding in case if finding.tag in ("failure", "error")]
        problems[f"{case.get('classname')}: {case.get('name')}"] += [
            (finding.text or "").strip() or finding.get("message") or finding.tag for finding in findings
        ]
    return problems


def run_folder(folder: str, options: argparse.Namespace, results: Results) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        command = [options.build / f"tests/unit/test_{folder}", "--reporters=junit", f"--out={report}"]
        try:
            ended = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=HANG_SECONDS, check=False)
            code, said = ended.returncode, ended.stdout + ended.stderr
        except subprocess.TimeoutExpired as expired:
            code, said = None, expired.stderr or b""
        # A crash may leave no report, or one that does not mention it.
        cases = problems_by_case(report) if report.exists() and report.stat().st_size > 0 else {}
    for name, problems in cases.items():
        results.record(name, problems, [folder])
    if not cases or (code != 0 and not any(cases.values())):
        ending = f"reported {len(cases)} cases, and ended with {describe_exit(code)}"
        results.record(f"test_{folder}", [ending, *said.decode(errors="replace").splitlines()[-20:]], [folder])


def known_folders() -> list[str]:
    return sorted(path.name for path in (ROOT / "tests/unit").iterdir() if any(path.rglob("*.cpp")))


def run(options: argparse.Namespace, results: Results) -> None:
    for folder in [options.folder] if options.folder else known_folders():
        run_folder(folder, options, results)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", choices=known_folders(), help="only this folder of tests/unit")


SUITE = Suite("unit", "Parts of the C++ code on their own", run, add_options)
