"""Compiles Java programs and runs them, and gets stock java's answer for a test.

Class files and answers are cached by content. A test on which stock java is silent or fails is itself a failure.
"""

import functools
import hashlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from .java_tests import SUPPORT, Test
from .suite import ROOT

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ferry/tests"
ORACLE_OPTIONS = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-UseLibmIntrinsic",
    "-XX:-OmitStackTraceInFastThrow",
]
JAVAC_OPTIONS = ["-Xlint:all", "-Werror", "-encoding", "UTF-8", "-XDignore.symbol.file"]
# These areas concatenate with StringBuilder, so a fault in method handles does not hide what they test.
AREAS_WITHOUT_INDY_CONCAT = {"bytecode", "jit", "loops", "gc"}


class TestError(Exception):
    """A test that cannot be run at all: it does not compile, or stock java rejects it."""


@dataclass
class Outcome:
    exit: int | None  # None after a time-out.
    stdout: str
    stderr: str
    files: dict[str, str]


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


def answer_of_java(test: Test) -> Outcome:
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
