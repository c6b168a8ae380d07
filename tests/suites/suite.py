"""What a suite is, and where it records its outcomes."""

import argparse
import shlex
import textwrap
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Results:
    """The outcomes of one suite. Any thread may record."""

    def __init__(self, suite_name: str, options: argparse.Namespace) -> None:
        self.suite_name = suite_name
        self.passed = 0
        self.failed = 0
        self._lock = threading.Lock()
        self._command = ["tools/test", suite_name, f"--seed={options.seed}"]
        if options.build != ROOT / "build":
            self._command.append(f"--build={options.build}")

    def record(self, name: str, problems: Sequence[str], replay: Sequence[str] = ()) -> None:
        """A test passes if it has no problems. `replay` holds the suite's options that select this test."""
        with self._lock:
            if not problems:
                self.passed += 1
                return
            self.failed += 1
            lines = [*problems, f"replay with: {shlex.join([*self._command, *replay])}"]
            print(f"FAIL {name}\n" + textwrap.indent("\n".join(lines), "    ") + "\n", end="", flush=True)


@dataclass(frozen=True)
class Suite:
    name: str
    summary: str
    run: Callable[[argparse.Namespace, Results], None]
    add_options: Callable[[argparse.ArgumentParser], None] = lambda parser: None
    is_slow: bool = False  # It runs only with --full, or when it is named.


def add_names_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only the tests whose name contains this")
