"""Runs a folder of unittest files, and writes each outcome as a line of JSON: DESCRIPTOR JOBS FOLDER [NAME...]"""

import json
import os
import sys
import threading
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TextIO

WRITE_LOCK = threading.Lock()


class Reporter(unittest.TestResult):
    """A test fails if any part of it does, even if it then skips the rest."""

    def __init__(self, outcomes: TextIO) -> None:
        super().__init__()
        self.outcomes = outcomes

    def startTest(self, test: unittest.TestCase) -> None:
        self.report_fixtures()

    def stopTest(self, test: unittest.TestCase) -> None:
        problems = [f"{part}\n{report}" for part, report in self.failures + self.errors]
        problems += ["it was expected to fail"] * len(self.unexpectedSuccesses)
        if problems or not self.skipped:
            self.write(test.id(), problems, [test.id()])
        self.forget()

    def report_fixtures(self) -> None:
        """What went wrong between tests, as in setUpClass."""
        for fixture, report in self.failures + self.errors:
            self.write(str(fixture), [report], [])
        self.forget()

    def forget(self) -> None:
        for test, reason in self.skipped:
            print(f"skipped {test}: {reason}\n", end="", flush=True)
        self.failures, self.errors, self.skipped, self.unexpectedSuccesses = [], [], [], []

    def write(self, name: str, problems: list[str], replay: list[str]) -> None:
        with WRITE_LOCK:
            print(json.dumps({"name": name, "problems": problems, "replay": replay}), file=self.outcomes, flush=True)


def flattened(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        yield from flattened(member) if isinstance(member, unittest.TestSuite) else [member]


def main(descriptor: str, jobs: str, folder: str, *names: str) -> None:
    os.set_inheritable(int(descriptor), False)
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{name}*" for name in names] or None
    tests = loader.discover(folder)
    with open(int(descriptor), "w") as outcomes:
        if int(jobs) == 1:
            reporter = Reporter(outcomes)
            tests.run(reporter)
            reporter.report_fixtures()
            return
        # A test spends its time waiting for processes, so threads are enough. Fixtures of classes do not run here.
        with ThreadPoolExecutor(int(jobs)) as pool:
            list(pool.map(lambda test: test.run(Reporter(outcomes)), flattened(tests)))


if __name__ == "__main__":
    main(*sys.argv[1:])
