"""Runs the end-to-end tests of the vm command: tests/cli/run.py --vm build/bin/vm [NAME...]"""

import argparse
import os
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--vm", type=Path, required=True)
parser.add_argument("names", nargs="*", metavar="NAME", help="run only the tests whose name contains this")
arguments = parser.parse_args()
os.environ["FERRY_VM"] = str(arguments.vm.resolve())

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{name}*" for name in arguments.names] or None


def flattened(suite):
    for member in suite:
        yield from flattened(member) if isinstance(member, unittest.TestSuite) else [member]


def passes(test):
    """None if it is skipped."""
    result = unittest.TestResult()
    test.run(result)
    for failed, report in result.failures + result.errors:
        print(f"FAIL {failed}\n{report}", flush=True)
    for skipped, reason in result.skipped:
        print(f"skipped {skipped}: {reason}", flush=True)
    return None if result.skipped else result.wasSuccessful()


# A test spends its time waiting for processes, so threads are enough.
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    verdicts = list(pool.map(passes, flattened(loader.discover(str(Path(__file__).parent)))))
print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
sys.exit(0 if True in verdicts and False not in verdicts else 1)
