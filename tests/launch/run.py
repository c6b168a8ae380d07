"""Runs the tests of starting and ending jobs: tests/launch/run.py --build build [NAME...]"""

import argparse
import os
import subprocess
import sys
import unittest
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--build", type=Path, required=True, help="a build directory with the tests built")
parser.add_argument("names", nargs="*", metavar="NAME", help="run only the tests whose name contains this")
arguments = parser.parse_args()
os.environ["FERRY_BUILD"] = str(arguments.build.resolve())

# In a user namespace anyone may make the namespaces that stand for hosts.
AS_OWNER = ["unshare", "--map-current-user", "--keep-caps"]
if os.geteuid() != 0 and os.environ.get("FERRY_IN_USER_NAMESPACE") is None:
    if subprocess.run([*AS_OWNER, "true"], capture_output=True, check=False).returncode == 0:
        os.execvpe("unshare", [*AS_OWNER, sys.executable, *sys.argv], {**os.environ, "FERRY_IN_USER_NAMESPACE": "1"})


class Result(unittest.TestResult):
    passed = 0

    def addSuccess(self, test):
        self.passed += 1


loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{name}*" for name in arguments.names] or None
result = Result()
loader.discover(str(Path(__file__).parent)).run(result)
for test, reason in result.skipped:
    print(f"skipped {test}: {reason}")
for test, report in result.failures + result.errors:
    print(f"FAIL {test}\n{report}")
print(f"{result.passed} passed, {len(result.failures + result.errors)} failed")
sys.exit(0 if result.passed and result.wasSuccessful() else 1)
