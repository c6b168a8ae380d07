"""Finds the Java tests, and reads their directives, which docs/internals/testing.md lists.

A test is a file tests/java/AREA/Name.java, or a table in a file tests/apps/AREA.toml.
"""

import re
import shlex
import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .suite import ROOT

SUPPORT = ROOT / "tests/java/support"
LOCAL_MODES = ["off", "background", "blocking", "quick", "force", "gc-stress", "guard"]
MODES = [*LOCAL_MODES, "cluster"]
MODES_OF_AREA = {"cluster": ["cluster"], "threads": MODES, "channels": MODES}
PLANS = ["semispace", "generational", "dual-semispace"]
DIRECTIVE = re.compile(r"^// ([a-z-]+): (.*)$", re.MULTILINE)


@dataclass
class Test:
    name: str  # AREA/Name
    source: Path
    arguments: list[str]  # After `java` or `vm run`; may use {root}, {here}, {classes} and {native}.
    compile: str = ""  # The folder, from the repository's root, that {classes} is compiled from.
    main: str = ""  # The class that the force mode compiles.
    options: list[str] = field(default_factory=list)
    cluster_options: list[str] = field(default_factory=list)  # More options, for both VMs, in the cluster mode.
    exit: int = 0
    stdin: str = ""
    stderr: list[str] = field(default_factory=list)  # Regular expressions that Ferry's stderr must match.
    modes: list[str] = field(default_factory=lambda: LOCAL_MODES)
    plans: list[str] = field(default_factory=lambda: PLANS)
    stress_every: int = 500
    expect_jit: list[str] = field(default_factory=list)
    allow_jit: list[str] = field(default_factory=list)
    timeout: int = 120
    prepare: str = ""  # A shell command that fills the working directory.
    inputs: list[str] = field(default_factory=list)  # Globs from the root: files that the answer depends on.
    outputs: str = ""  # A glob in the working directory: files that must equal stock java's.
    java_arguments: list[str] = field(default_factory=list)  # For a command line that only Ferry takes.
    stdout: str | None = None  # The expected output, where stock java cannot give it.
    slow: bool = False  # Runs only with --full, or when it is named.


def read_java_test(source: Path) -> Test:
    test = Test(
        name=f"{source.parent.name}/{source.stem}",
        source=source,
        arguments=["-cp", "{classes}", source.stem],
        compile=str(source.parent.relative_to(ROOT)),
        main=source.stem,
        modes=MODES_OF_AREA.get(source.parent.name, LOCAL_MODES),
    )
    for key, value in DIRECTIVE.findall(source.read_text(encoding="utf-8")):
        attribute = key.replace("-", "_")
        if key in ("options", "cluster-options", "modes", "plans", "expect-jit", "allow-jit"):
            setattr(test, attribute, shlex.split(value))
        elif key in ("exit", "stress-every", "timeout"):
            setattr(test, attribute, int(value))
        elif key == "arguments":
            test.arguments += shlex.split(value)
        elif key == "stdin":
            test.stdin += value + "\n"
        elif key == "stderr":
            test.stderr.append(value)
        else:
            sys.exit(f"{source}: unknown directive '{key}'; docs/internals/testing.md lists them")
    if source.with_suffix(".c").exists():
        test.options.append("-Djava.library.path={native}")
    return test


def read_table_tests(source: Path) -> list[Test]:
    tables = tomllib.loads(source.read_text(encoding="utf-8"))
    defaults = tables.pop("defaults", {})
    tests = []
    for name, table in tables.items():
        settings: dict[str, Any] = {key.replace("-", "_"): value for key, value in (defaults | table).items()}
        tests.append(Test(name=f"{source.stem}/{name}", source=source, **settings))
    return tests


def find_tests(selectors: list[str]) -> list[Test]:
    sources = [path for path in sorted(ROOT.glob("tests/java/*/*.java")) if path.parent != SUPPORT]
    tests = [read_java_test(path) for path in sources]
    for path in sorted(ROOT.glob("tests/apps/*.toml")):
        tests += read_table_tests(path)

    def matches(test: Test, selector: str) -> bool:
        by_name = selector in (test.name, *test.name.split("/"))
        return by_name or test.source.is_relative_to(Path(selector).resolve())

    for selector in selectors:
        if not any(matches(test, selector) for test in tests):
            sys.exit(f"no test, area or folder is called '{selector}'; they are in tests/java and tests/apps")
    return [test for test in tests if not selectors or any(matches(test, selector) for selector in selectors)]
