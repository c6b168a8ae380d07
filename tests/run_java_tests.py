#!/usr/bin/env python3
"""Runs Java programs on Ferry and on stock java, and compares their stdout and exit codes.

A test is a file tests/java/AREA/Name.java, or a table in a file tests/apps/AREA.toml. Its expected output is
whatever stock java prints, so a test on which stock java is silent or fails is itself a failure. Class files and
stock java's answers are cached by content. docs/testing.md lists the modes and the directives.
"""

import argparse
import difflib
import functools
import hashlib
import itertools
import json
import os
import random
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import tomllib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SUPPORT = ROOT / "tests/java/support"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ferry/tests"

LOCAL_MODES = ["off", "background", "blocking", "quick", "force", "gc-stress", "guard"]
MODES = [*LOCAL_MODES, "cluster"]
MODES_OF_AREA = {"cluster": ["cluster"], "threads": MODES, "channels": MODES}
PROTOCOLS = ["lsi", "lsu", "esi", "esu", "adaptive"]
NODE_COUNTS = [2, 3, 4]
TIERS = ["interpreted", "compiled", "profiled"]
PLANS = ["semispace", "generational", "dual-semispace"]
ORACLE_OPTIONS = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-UseLibmIntrinsic",
    "-XX:-OmitStackTraceInFastThrow",
]
JAVAC_OPTIONS = ["-Xlint:all", "-Werror", "-encoding", "UTF-8", "-XDignore.symbol.file"]
# These areas concatenate with StringBuilder, so a fault in method handles does not hide what they test.
AREAS_WITHOUT_INDY_CONCAT = {"bytecode", "jit", "loops", "gc"}
JIT_COUNTERS = {"osr": "osr_entries", "deoptimized": "deoptimizations"}
DIRECTIVE = re.compile(r"^// ([a-z-]+): (.*)$", re.MULTILINE)


class TestError(Exception):
    """A test that cannot be run at all: it does not compile, or stock java rejects it."""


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


@dataclass
class Outcome:
    exit: int | None  # None after a time-out.
    stdout: str
    stderr: str
    files: dict[str, str]


@dataclass
class Run:
    test: Test
    mode: str
    plan: str
    # Only in the cluster mode:
    protocol: str = ""
    nodes: int = 1
    tier: str = ""

    def label(self) -> str:
        cluster = [self.protocol, f"{self.nodes} nodes", self.tier] if self.mode == "cluster" else []
        return f"{self.test.name} [{', '.join([self.mode, self.plan, *cluster])}]"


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
            sys.exit(f"{source}: unknown directive '{key}'; docs/testing.md lists them")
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
            sys.exit(f"no test, area or folder is called '{selector}'; --list prints the tests")
    return [test for test in tests if not selectors or any(matches(test, selector) for selector in selectors)]


@functools.cache
def jdk() -> Path:
    """The JDK 17 that serves as compiler and oracle."""
    homes = [Path(os.environ["JAVA_HOME"])] if os.environ.get("JAVA_HOME") else []
    for home in homes + sorted(Path("/usr/lib/jvm").glob("*17*")):
        if (home / "bin/javac").exists() and 'JAVA_VERSION="17' in (home / "release").read_text():
            return home
    sys.exit("no JDK 17 found: install openjdk-17-jdk-headless or set JAVA_HOME")


def digest(words: Iterable[str], files: Iterable[Path]) -> str:
    state = hashlib.sha256("\0".join(words).encode())
    for path in [jdk() / "release", *files]:
        state.update(path.name.encode() + b"\0" + path.read_bytes())
    return state.hexdigest()[:20]


BUILD_LOCK = threading.Lock()


def build_cached(name: str, sources: list[Path], command: Callable[[Path], list[str]]) -> Path:
    """The directory that `command` fills from `sources`. It appears in the cache only when it is complete."""
    target = CACHE / f"{name}-{digest(command(Path()), sources)}"
    if target.exists():
        return target
    with BUILD_LOCK:
        if not target.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                output = Path(scratch, "output")
                output.mkdir()
                result = subprocess.run(command(output), cwd=ROOT, capture_output=True, text=True, check=False)
                if result.returncode != 0:
                    raise TestError(f"{name} does not compile:\n{result.stdout}{result.stderr}")
                try:
                    output.rename(target)
                except OSError:
                    if not target.exists():  # Otherwise another runner was first, with the same content.
                        raise
    return target


def support_of(area: Path) -> list[Path]:
    return sorted(SUPPORT.glob("*.java")) + sorted(area.glob("support/*.java"))


@functools.cache
def compile_folder(folder: str) -> Path:
    """Compiles a folder, given from the repository's root, in one javac run."""
    path = ROOT / folder
    sources = sorted(path.glob("*.java"))
    if path.parent == SUPPORT.parent:
        sources += support_of(path)
    if any("import ferry." in source.read_text(encoding="utf-8") for source in sources):
        sources += sorted(ROOT.glob("stdlib/java/ferry/*.java"))
    javac = [str(jdk() / "bin/javac"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", *JAVAC_OPTIONS]
    if path.name in AREAS_WITHOUT_INDY_CONCAT:
        javac.append("-XDstringConcat=inline")
    names = [str(source.relative_to(ROOT)) for source in sources]
    return build_cached(path.name, sources, lambda output: [*javac, "-d", str(output), *names])


def compile_library(source: Path) -> Path:
    includes = [f"-I{jdk()}/include", f"-I{jdk()}/include/linux"]
    clang = ["clang-19", "-shared", "-fPIC", "-pthread", "-O1", "-Wall", "-Werror", *includes, str(source)]
    return build_cached(source.stem, [source], lambda output: [*clang, "-o", f"{output}/lib{source.stem}.so"])


def expand(test: Test, text: str) -> str:
    if "{classes}" in text:
        text = text.replace("{classes}", str(compile_folder(test.compile)))
    if "{native}" in text:
        text = text.replace("{native}", str(compile_library(test.source.with_suffix(".c"))))
    return text.replace("{root}", str(ROOT)).replace("{here}", str(test.source.parent)).replace("{jdk}", str(jdk()))


def program_arguments(test: Test, for_java: bool) -> list[str]:
    arguments = test.java_arguments if for_java and test.java_arguments else test.arguments
    return [expand(test, word) for word in test.options + arguments]


def environment() -> dict[str, str]:
    """The same locale, zone and JDK for both sides, and no options from the caller's shell."""
    ignored = ("CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
    inherited = {key: value for key, value in os.environ.items() if key not in ignored}
    return inherited | {"LC_ALL": "C.UTF-8", "TZ": "UTC", "JAVA_HOME": str(jdk())}


def execute(test: Test, command: list[str]) -> Outcome:
    """Runs a command in an empty directory and a process group of its own."""
    with tempfile.TemporaryDirectory(prefix="ferry-test-") as scratch:
        if test.prepare:
            shell = ["bash", "-ec", expand(test, test.prepare)]
            prepared = subprocess.run(shell, cwd=scratch, capture_output=True, text=True, check=False)
            if prepared.returncode != 0:
                raise TestError(f"its prepare command failed:\n{prepared.stderr}")
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, cwd=scratch, env=environment(), stdin=pipe, stdout=pipe, stderr=pipe, process_group=0
        ) as process:
            code: int | None = None
            try:
                stdout, stderr = process.communicate(test.stdin.encode(), timeout=test.timeout)
                code = process.returncode
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                stdout, stderr = process.communicate()
        written = Path(scratch).glob(test.outputs) if test.outputs else []
        files = {str(path.relative_to(scratch)): hashlib.sha256(path.read_bytes()).hexdigest() for path in written}
    return Outcome(code, stdout.decode(errors="backslashreplace"), stderr.decode(errors="backslashreplace"), files)


def describe_exit(code: int | None) -> str:
    if code is None:
        return "a time-out"
    return f"signal {signal.Signals(-code).name}" if code < 0 else f"exit code {code}"


def tail(stderr: str) -> list[str]:
    lines = stderr.splitlines()
    said = [line for line in lines if not line.startswith("[jit]")]
    shown = said if len(said) <= 16 else [*said[:6], "...", *said[-10:]]
    last_event = [line for line in lines if line.startswith("[jit]")][-1:]
    return [f"stderr: {line}" for line in last_event + shown]


def oracle(test: Test) -> Outcome:
    """Stock java's answer."""
    if test.stdout is not None:
        return Outcome(test.exit, test.stdout, "", {})
    inputs = [path for pattern in test.inputs for path in sorted(ROOT.glob(pattern))]
    if test.source.suffix == ".java":
        inputs += sorted(test.source.parent.glob(test.source.stem + ".*")) + support_of(test.source.parent)
    else:
        inputs += sorted(path for path in test.source.parent.rglob("*") if path.is_file())
        inputs += sorted((ROOT / test.compile).glob("*.java")) if test.compile else []
        inputs += [Path(word) for word in test.arguments if word.startswith("/") and Path(word).is_file()]
    # Some of the small tests trip HotSpot's own compiler, which would make their answers depend on timing.
    options = ORACLE_OPTIONS + (["-Xint"] if test.source.suffix == ".java" else [])
    cached = CACHE / f"answer-{digest([test.name, *options, *test.options], inputs)}.json"
    if cached.exists():
        return Outcome(**json.loads(cached.read_text()))
    command = [str(jdk() / "bin/java"), *options, *program_arguments(test, for_java=True)]
    answer = execute(test, command)
    if answer.exit != test.exit:
        problem = f"stock java ended with {describe_exit(answer.exit)}, but the test declares {test.exit}"
        raise TestError("\n".join([problem, *tail(answer.stderr), shlex.join(command)]))
    if not (answer.stdout or answer.files or test.stderr):
        raise TestError("it prints nothing on stock java, so there is nothing to compare")
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=CACHE, delete=False) as file:
        json.dump(asdict(answer), file)
    os.replace(file.name, cached)
    return answer


def mode_options(run: Run, seed: int) -> list[str]:
    """The words between `vm` and the program."""
    if run.mode == "cluster":
        forced = [f"--jit-force={run.test.main}*", "--trace=jit"] if run.test.main else []
        tier = {"interpreted": ["--jit=off"], "compiled": forced, "profiled": ["--jit=blocking"]}[run.tier]
        return ["cluster", "-n", str(run.nodes), f"--protocol={run.protocol}", f"--gc={run.plan}", *tier]
    by_mode: dict[str, list[str]] = {
        "off": ["--jit=off"],
        "background": [],
        "blocking": ["--jit=blocking"],
        "quick": ["--jit=quick"],
        "force": [f"--jit-force={run.test.main}*", "--trace=jit"],
        "gc-stress": [f"--gc-stress={run.test.stress_every}", "--jit=blocking"],
        "guard": [f"--guard-stress={seed}", "--jit=blocking"],
    }
    # A small FPGA, so that a test which fills the heap fills both memories soon.
    platform = ["--platform-set=fpga.memory_mib=4"] if run.plan == "dual-semispace" else []
    return ["run", f"--gc={run.plan}", *platform, *by_mode[run.mode]]


def compare(test: Test, expected: Outcome, actual: Outcome) -> list[str]:
    problems = []
    if actual.exit != expected.exit:
        problems.append(f"ended with {describe_exit(actual.exit)}, expected {describe_exit(expected.exit)}")
    if actual.stdout != expected.stdout:
        lines = [outcome.stdout.splitlines(keepends=True) for outcome in (expected, actual)]
        diff = [line.rstrip("\n") for line in difflib.unified_diff(lines[0], lines[1], "java", "vm", n=1)]
        problems += diff[:16] + ([f"... and {len(diff) - 16} more lines"] if len(diff) > 16 else [])
    differing = sorted({name for name, _ in expected.files.items() ^ actual.files.items()})
    if differing:
        problems.append(f"{len(differing)} written files differ from java's: {' '.join(differing[:5])}")
    # The compiler's thread may print an event in the middle of one of the program's lines.
    said = re.sub(r"\[jit\] [\d.]+s node=.*\n", "", actual.stderr)
    problems += [f"stderr lacks /{pattern}/" for pattern in test.stderr if not re.search(pattern, said)]
    return problems


def check_ran_compiled(test: Test, stderr: str) -> list[str]:
    """Forced methods must be compiled and stay so. Library code, compiled by profile, may still deoptimise."""

    def events(kind: str, method: str = "") -> list[str]:
        return re.findall(rf"^\[jit\].*\b{kind}\b.*{re.escape(method)}.*$", stderr, re.MULTILINE)

    problems = []
    if not events("compiled", f"method={test.main}.main"):
        problems.append(f"{test.main}.main was not compiled")
    allowed = test.expect_jit + test.allow_jit
    if "refused" not in allowed:
        problems += [f"unexpected: {line}" for line in events("refused")[:3]]
    if "deoptimized" not in allowed:
        problems += [f"unexpected: {line}" for line in events("deoptimized", f"method={test.main}")[:3]]
    return problems


def check_counters(run: Run, stats_file: Path, stderr: str) -> list[str]:
    try:
        stats = json.loads(stats_file.read_text())
    except ValueError as error:
        return [f"--stats-file holds no JSON: {error}"]
    if run.mode != "cluster":
        names = [JIT_COUNTERS[event] for event in run.test.expect_jit]
        return [f"jit.{name} is 0" for name in names if not stats.get("jit", {}).get(name)]
    if not any(stats.get("dsm", {}).get("threads_per_node", [])[1:]):
        return ["no thread ran on a worker"]
    if run.tier == "compiled" and run.test.main and not re.search(rf"node=[1-9]\d* compiled .*method={run.test.main}", stderr):
        return ["no worker compiled a method of the test"]
    return []


def run_on_vm(vm: Path, run: Run, expected: Outcome, seed: int) -> list[str]:
    """What is wrong with one run; empty if it passed."""
    test = run.test
    launcher = [str(vm), *mode_options(run, seed)]
    arguments = program_arguments(test, for_java=False)
    counted = run.mode == "cluster" or (run.mode == "blocking" and bool(test.expect_jit))
    with tempfile.NamedTemporaryFile(suffix=".json") as stats:
        actual = execute(test, launcher + ([f"--stats-file={stats.name}"] if counted else []) + arguments)
        problems = compare(test, expected, actual)
        if counted and not problems:
            problems = check_counters(run, Path(stats.name), actual.stderr)
    if run.mode == "force" and not problems:
        problems = check_ran_compiled(test, actual.stderr)
    if not problems:
        return []
    preparation = [f"prepare: {expand(test, test.prepare)}"] if test.prepare else []
    return [line[:240] for line in problems + tail(actual.stderr)] + preparation + [shlex.join(launcher + arguments)]


def choose_cluster_runs(test: Test, options: argparse.Namespace) -> list[Run]:
    """The plan is always a seeded choice. So is each other setting, unless it is given or all are wanted."""
    if "cluster" not in test.modes or "cluster" not in (options.mode or MODES):
        return []
    generator = random.Random(f"{options.seed} {test.name} cluster")

    def settings(given: list[Any] | None, known: list[Any]) -> list[Any]:
        chosen = generator.choice(known)
        return given or (known if options.full and not test.slow else [chosen])

    test = replace(test, options=test.options + test.cluster_options)
    axes = settings(options.protocol, PROTOCOLS), settings(options.nodes, NODE_COUNTS), settings(options.tier, TIERS)
    return [Run(test, "cluster", generator.choice(options.gc or PLANS), *row) for row in itertools.product(*axes)]


def choose_local_runs(test: Test, options: argparse.Namespace) -> list[Run]:
    """All combinations, or a choice that depends only on the seed and the test's name."""
    wanted = [mode for mode in options.mode or MODES if mode != "cluster"]
    modes = [mode for mode in wanted if mode in test.modes and (test.main or mode != "force")]
    plans = [plan for plan in options.gc or PLANS if plan in test.plans]
    if options.full or not plans:
        return [Run(test, mode, plan) for mode in modes for plan in plans]
    generator = random.Random(f"{options.seed} {test.name}")
    if not options.mode and len(modes) > 2:
        first = "blocking" if test.expect_jit and "blocking" in modes else generator.choice(modes)
        modes = [first, generator.choice([mode for mode in modes if mode != first])]
    start = generator.randrange(len(plans))
    return [Run(test, mode, plans[(start + index) % len(plans)]) for index, mode in enumerate(modes)]


def run_test(test: Test, options: argparse.Namespace) -> list[bool]:
    def report(label: str, problems: list[str]) -> bool:
        if problems or options.verbose:
            lines = [f"{'FAIL' if problems else 'ok'} {label}", *(f"    {line}" for line in problems)]
            print("\n".join(lines) + "\n", end="", flush=True)
        return not problems

    try:
        if options.vm is None:
            oracle(test)
            return [report(test.name, [])]
        runs = choose_local_runs(test, options) + choose_cluster_runs(test, options)
        return [report(run.label(), run_on_vm(options.vm, run, oracle(run.test), options.seed)) for run in runs]
    except TestError as error:
        return [report(test.name, str(error).splitlines())]


def parse_options() -> argparse.Namespace:
    def modes_of(text: str) -> list[str]:
        if not set(text.split(",")) <= set(MODES):
            raise argparse.ArgumentTypeError(f"choose from {', '.join(MODES)}")
        return text.split(",")

    parser = argparse.ArgumentParser(description="Compare Ferry with stock java on the Java tests.")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--vm", type=lambda text: Path(text).resolve(), help="the vm executable to test")
    action.add_argument("--oracle-only", action="store_true", help="only compile, and run on stock java")
    action.add_argument("--list", action="store_true", help="print the names of the tests")
    parser.add_argument("--full", action="store_true", help="every mode under every plan, and every kind of cluster")
    parser.add_argument("--seed", type=int, default=1, help="picks the combinations and seeds the test guard")
    parser.add_argument("--mode", type=modes_of, action="extend", help=f"{','.join(MODES)}; repeatable")
    parser.add_argument("--gc", choices=PLANS, action="append", help="only this plan; repeatable")
    parser.add_argument("--protocol", choices=PROTOCOLS, action="append", help="of the cluster mode; repeatable")
    parser.add_argument("--nodes", type=int, action="append", metavar="N", help="of the cluster mode; repeatable")
    parser.add_argument("--tier", choices=TIERS, action="append", help="of the cluster mode; repeatable")
    parser.add_argument("--timeout", type=int, help="seconds for each run, in place of the tests' own")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("-v", "--verbose", action="store_true", help="name the runs that pass, too")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a test, an area, or a path")
    options = parser.parse_intermixed_args()
    # In `--mode off blocking`, the second word arrives as a name. `cluster` there is the area.
    options.mode = (options.mode or []) + [name for name in options.names if name in LOCAL_MODES]
    options.names = [name for name in options.names if name not in LOCAL_MODES]
    if options.vm and not os.access(options.vm, os.X_OK):
        parser.error(f"{options.vm} is not an executable; tools/vm builds it")
    return options


def main() -> int:
    options = parse_options()
    tests = find_tests(options.names)
    if options.list:
        print("\n".join(test.name for test in tests))
        return 0
    if not (options.full or options.names):
        tests = [test for test in tests if not test.slow]
    # A background shell ignores SIGINT and its children inherit that. A handler here resets it for them.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    results = []
    for folder in sorted({test.compile for test in tests if test.compile}):
        try:
            compile_folder(folder)
        except TestError as error:
            print(f"FAIL {error}")
            results += [False for test in tests if test.compile == folder]
            tests = [test for test in tests if test.compile != folder]
    for test in tests:
        test.timeout = options.timeout or test.timeout
    with ThreadPoolExecutor(options.jobs) as pool:
        for outcomes in pool.map(lambda test: run_test(test, options), tests):
            results += outcomes
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
