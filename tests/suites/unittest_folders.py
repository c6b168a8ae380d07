"""Suites that are folders of unittest files. Each runs in a process of its own, as they have modules of one name."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .suite import ROOT, Results, Suite, add_names_option

# In a user namespace anyone may make the namespaces that stand for hosts.
AS_OWNER = ["unshare", "--map-current-user", "--keep-caps"]


def run_folder(
    folder: str, options: argparse.Namespace, results: Results, jobs: int = 1, wrapper: Sequence[str] = ()
) -> None:
    environment = os.environ | {"FERRY_BUILD": str(options.build), "FERRY_VM": str(options.vm)}
    reading, writing = os.pipe()
    child = [sys.executable, str(Path(__file__).with_name("unittest_child.py")), str(writing), str(jobs)]
    command = [*wrapper, *child, str(ROOT / "tests" / folder), *options.names]
    with subprocess.Popen(command, cwd=ROOT, env=environment, pass_fds=[writing]) as process, open(reading) as outcomes:
        os.close(writing)
        for outcome in map(json.loads, outcomes):
            results.record(outcome["name"], outcome["problems"], outcome["replay"])
    if process.returncode != 0:
        results.record(folder, [f"the tests' process ended with {process.returncode}"])


def launch(options: argparse.Namespace, results: Results) -> None:
    can_own = os.geteuid() != 0 and subprocess.run([*AS_OWNER, "true"], capture_output=True, check=False).returncode == 0
    run_folder("launch", options, results, wrapper=AS_OWNER if can_own else [])


def command_line(options: argparse.Namespace, results: Results) -> None:
    run_folder("cli", options, results, jobs=len(os.sched_getaffinity(0)))


def install(options: argparse.Namespace, results: Results) -> None:
    run_folder("install", options, results)


LAUNCH = Suite("launch", "Starting and ending a cluster", launch, add_names_option)
COMMAND_LINE = Suite("cli", "The vm command, as a user runs it", command_line, add_names_option)
INSTALL = Suite("install", "An installed Ferry; only with --full", install, add_names_option, is_slow=True)
