"""Runs the end-to-end tests of the vm command: tests/cli/run.py --vm build/bin/vm [NAME...]"""

import argparse
import os
import sys
import unittest
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--vm", type=Path, required=True)
parser.add_argument("names", nargs="*", metavar="NAME", help="run only the tests whose name contains this")
arguments = parser.parse_args()
os.environ["FERRY_VM"] = str(arguments.vm.resolve())

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{name}*" for name in arguments.names] or None
result = unittest.TextTestRunner(stream=sys.stdout).run(loader.discover(str(Path(__file__).parent)))

# A test with several failing subtests counts once.
failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
print(f"{max(result.testsRun - len(failed), 0)} passed, {len(failed)} failed")
sys.exit(0 if result.wasSuccessful() and result.testsRun > 0 else 1)
