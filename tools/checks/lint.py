"""Format and lint checks over the whole tree. tools/lint installs what they need, then runs this.

A clang-tidy pass is remembered under a hash of everything in the checkout that could change its verdict, so a
warm run, in any clone, looks only at what was edited.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import layering

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ferry" / "lint"
JAVA_TESTS = Path("tests/java")
VENDOR_DESIGNS = Path("tests/cli/stand_ins")  # Only `vm` can supply the cores that these use.
WORKERS = len(os.sched_getaffinity(0))


@functools.cache
def all_files() -> list[Path]:
    found: list[Path] = []
    for folder, subfolders, names in os.walk(ROOT):
        if "CMakeCache.txt" in names:
            subfolders.clear()
            continue
        subfolders[:] = [name for name in subfolders if name == ".ci" or not name.startswith((".", "__"))]
        found += [Path(folder, name).relative_to(ROOT) for name in names]
    return sorted(found)


def files(*suffixes: str) -> list[Path]:
    return [path for path in all_files() if path.suffix in suffixes]


def scripts(interpreter: str) -> list[Path]:
    """The files without a suffix whose #! line names the interpreter."""
    return [path for path in files("") if re.match(rb"#!.*" + interpreter.encode(), path.read_bytes())]


def page_scripts() -> list[Path]:
    """The report's JavaScript. That under tests/ is input for Rhino."""
    return [path for path in files(".js", ".ts") if path.parts[0] != "tests"]


def succeeds(command: Sequence[str | Path]) -> bool:
    """Runs the command, and shows its output only if it fails."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if result.returncode != 0:
        print(result.stdout, end="", flush=True)
    return result.returncode == 0


def check_format() -> bool:
    sources = files(".c", ".cc", ".cpp", ".h", ".java") + page_scripts()
    return succeeds(["clang-format-19", "--dry-run", "--Werror", *sources])


@functools.cache
def direct_includes(path: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include "(.+?)"', path.read_text(), re.MULTILINE)
    return [found for name in names for found in (Path(name), path.parent / name) if found.is_file()]


def with_includes(source: Path) -> list[Path]:
    reached = [source]
    for path in reached:
        reached += [header for header in direct_includes(path) if header not in reached]
    return reached


def check_includes(build: Path) -> bool:
    faults = layering.find_faults(all_files(), layering.Layers((build / "layers.txt").read_text()))
    for fault in faults:
        print(fault)
    return not faults


def check_cpp(build: Path) -> bool:
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in database}
    setting = subprocess.check_output(["clang-tidy-19", "--version"]) + Path(".clang-tidy").read_bytes()
    setting += Path("tools/checks/skip_system_headers.cpp").read_bytes()
    if not succeeds(["cmake", "--build", build, "--target", "skip_system_headers"]):
        return False
    CACHE.mkdir(parents=True, exist_ok=True)

    def check(source: Path) -> bool:
        digest = hashlib.sha256(setting + commands.get(ROOT / source, "").replace(str(ROOT), "").encode())
        for path in with_includes(source):
            digest.update(bytes(path) + b"\0" + path.read_bytes())
        passed_before = CACHE / digest.hexdigest()
        if passed_before.exists():
            return True
        if not succeeds(["clang-tidy-19", "--quiet", f"--load={build}/libskip_system_headers.so", "-p", build, source]):
            return False
        passed_before.touch()
        return True

    with ThreadPoolExecutor(WORKERS) as pool:
        return all(list(pool.map(check, files(".cpp"))))


def source_root(source: Path) -> Path:
    package = re.search(r"^package ([\w.]+);", source.read_text(errors="replace"), re.MULTILINE)
    return source.parents[len(package[1].split("."))] if package else source.parent


def check_java(build: Path) -> bool:
    jdk = re.findall(r"^FERRY_JDK:PATH=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE)[0]
    programs: dict[Path, set[Path]] = defaultdict(set)
    for source in files(".java"):
        programs[source_root(source)].add(source)
        if source.is_relative_to(JAVA_TESTS):
            programs[source_root(source)].update((JAVA_TESTS / "support").glob("*.java"))

    def check(sources: set[Path]) -> bool:
        with tempfile.TemporaryDirectory() as classes:
            options = ["-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-encoding", "UTF-8"]
            options += ["-XDignore.symbol.file", "-sourcepath", "stdlib/java"]
            return succeeds([Path(jdk, "bin/javac"), *options, "-cp", classes, "-d", classes, *sorted(sources)])

    with ThreadPoolExecutor(WORKERS) as pool:
        return all(list(pool.map(check, programs.values())))


def check_rtl() -> bool:
    """Each design as its manifest builds it, then each module that no manifest lists, by itself."""
    designs: list[list[str | Path]] = []
    unlisted = set(files(".sv", ".v"))
    for manifest in files(".toml"):
        if manifest.name == "kernel.toml" and (rtl := tomllib.loads(manifest.read_text()).get("rtl")):
            sources = [Path(os.path.normpath(manifest.parent / source)) for source in rtl["sources"]]
            parameters = [f"-G{name}={value}" for name, value in rtl.get("parameters", {}).items()]
            if not manifest.is_relative_to(VENDOR_DESIGNS):
                designs.append(["--top-module", rtl["top"], *parameters, *(f"-I{path.parent}" for path in sources), *sources])
            unlisted -= set(sources)
    for source in sorted(unlisted):
        # The parameters of such a module decide which of its bits it needs.
        waivers = ["-Wno-UNUSEDSIGNAL"] if source.is_relative_to("jit/rtl/library") else []
        designs.append([*waivers, f"-I{source.parent}", source])
    return all([succeeds(["verilator", "--lint-only", "-Wall", *design]) for design in designs])


def check_shell() -> bool:
    return succeeds(["shellcheck", "--external-sources", *files(".sh"), *scripts("bash")])


def check_python(build: Path) -> bool:
    sources = [path for path in files(".py") + scripts("python") if path.parts[0] != "tests"]
    return succeeds(["mypy", "--strict", "--scripts-are-modules", "--cache-dir", build / "mypy", *sources])


def check_javascript() -> bool:
    """The report's scripts share one scope, and their types are in comments."""
    options = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--noUnusedLocals", "--skipLibCheck"]
    return succeeds(["tsc", *options, "--target", "es2022", "--lib", "es2022,dom,dom.iterable", *page_scripts()])


def main() -> int:
    checks: dict[str, Callable[[], bool]] = {
        "format": check_format,
        "includes": lambda: check_includes(build),
        "shell": check_shell,
        "rtl": check_rtl,
        "python": lambda: check_python(build),
        "javascript": check_javascript,
        "java": lambda: check_java(build),
        "cpp": lambda: check_cpp(build),
    }
    parser = argparse.ArgumentParser(prog="tools/lint", description="Checks the format and lint of every file.")
    parser.add_argument("names", nargs="*", metavar="CHECK", help=f"any of {', '.join(checks)}; default: all")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build directory")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(checks):
        parser.error(f"no check is called {min(unknown)}; choose from {', '.join(checks)}")
    build: Path = arguments.build.resolve()
    os.chdir(ROOT)

    verdicts = []
    for name in arguments.names or checks:
        verdicts.append(checks[name]())
        print(f"{name}: {'ok' if verdicts[-1] else 'FAILED'}", flush=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
