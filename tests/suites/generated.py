"""Runs methods on generated hardware: those of the programs in tests/generated, and random ones.

A program must print what it prints on stock java. That alone proves little, since a verified call always gives the Java
body's result. So the kernel must also have run, with no mismatch, and with no fallback unless the call throws.
The same holds for its C model, whose cycles must be within MODEL_ERROR of the RTL's.
"""

import argparse
import difflib
import itertools
import json
import os
import random
import re
import shlex
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import method_generator, oracle
from .java_tests import Test
from .suite import ROOT, Results, Suite, add_names_option

FOLDER = "tests/generated"
MODES = [[], ["--gc-stress=10"]]
QUICK_PROGRAMS = 2
QUICK_METHODS = 4
FULL_METHODS = 40
TIMEOUT_SECONDS = 600
MODEL_ERROR = 0.10


def mapped_method(source: Path) -> str:
    line = re.search(r"^// map: (\S+)$", source.read_text(encoding="utf-8"), re.MULTILINE)
    if line is None:
        raise oracle.TestError("it has no line `// map: Class.method`")
    return line[1]


def check_counts(counts: dict[str, int], throwing_calls: int) -> list[str]:
    wanted = {"fallbacks": throwing_calls, "mismatches": 0}
    problems = [f"hw.{key} is {counts.get(key)}, not {value}" for key, value in wanted.items() if counts.get(key) != value]
    return problems if counts.get("kernel_calls", 0) + throwing_calls > 0 else [*problems, "no call ran on the kernel"]


def check_run(test: Test, expected: str, command: list[str]) -> tuple[list[str], int]:
    """The problems, and the kernel's cycles."""
    counts: dict[str, int] = {}
    with tempfile.TemporaryDirectory(prefix="ferry-generated-") as scratch:
        stats = Path(scratch, "stats.json")
        actual = oracle.execute(test, [*command, f"--stats-file={stats}", str(test.source)])
        problems = [] if actual.exit == 0 else [f"it ended with {oracle.describe_exit(actual.exit)}"]
        if stats.exists() and stats.stat().st_size > 0:
            counts = json.loads(stats.read_text()).get("hw", {})
            problems += check_counts(counts, expected.count(method_generator.THREW))
        elif not problems:
            problems.append("it wrote no statistics")
    difference = difflib.unified_diff(expected.splitlines(), actual.stdout.splitlines(), "java", "vm", n=0, lineterm="")
    problems += itertools.islice(difference, 8)
    if problems:
        problems += [*oracle.tail(actual.stderr), shlex.join([*command, "--stats", str(test.source)])]
    return problems, counts.get("cycles", 0)


def check_on_ferry(test: Test, expected: str, options: argparse.Namespace) -> list[str]:
    """The problems of the first run that has any."""
    kernels = [options.kernel] if "model" in options.kernel.split(":") else [options.kernel, f"{options.kernel}:model"]
    for mode in MODES:
        cycles = []
        for kernel in kernels:
            command = [str(options.vm), "run", f"--map={mapped_method(test.source)}={kernel}", "--verify-kernels"]
            problems, count = check_run(test, expected, [*command, f"--verify-seed={options.seed}", *mode])
            if problems:
                return problems
            cycles.append(count)
        # The model meets a fault as soon as its pass begins, so it has fewer cycles for a call that throws.
        if method_generator.THREW not in expected and abs(cycles[-1] - cycles[0]) > MODEL_ERROR * cycles[0]:
            return [f"the model has {cycles[-1]} cycles, which is not within {MODEL_ERROR:.0%} of the RTL's {cycles[0]}"]
    return []


def run_program(source: Path, options: argparse.Namespace, results: Results) -> None:
    test = Test(f"generated/{source.stem}", source, ["-cp", "{classes}", source.stem], FOLDER, timeout=TIMEOUT_SECONDS)
    try:
        problems = check_on_ferry(test, oracle.answer_of_java(test).stdout, options)
    except oracle.TestError as error:
        problems = [str(error)]
    results.record(source.stem, problems, [source.stem])


def check_methods(seeds: Sequence[int], options: argparse.Namespace) -> list[str]:
    """The source stays if there are problems, or under --keep."""
    folder = options.keep or Path(tempfile.mkdtemp(prefix="ferry-methods-"))
    source = folder / f"{method_generator.class_name(seeds)}.java"
    source.write_text(method_generator.write_program(seeds))
    test = Test(source.stem, source, [], timeout=TIMEOUT_SECONDS)
    java = [str(oracle.jdk() / "bin/java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", str(source)]
    answer = oracle.execute(test, java)
    if answer.exit == 0:
        problems = check_on_ferry(test, answer.stdout, options)
    else:
        problems = [f"stock java ended with {oracle.describe_exit(answer.exit)}", *oracle.tail(answer.stderr)]
    if problems:
        return [*problems, f"the source is kept as {source}"]
    if not options.keep:
        source.unlink()
        folder.rmdir()
    return []


def run_group(seeds: range, options: argparse.Namespace, results: Results) -> None:
    """If the group fails, each method is tried alone. The group takes the blame only if they all pass."""
    together = check_methods(seeds, options)
    alone = {seed: check_methods([seed], options) if together and len(seeds) > 1 else together for seed in seeds}
    for seed, problems in alone.items():
        results.record(f"method {seed}", problems, [f"--first={seed}", "--count=1"])
    if together and not any(alone.values()):
        replay = [f"--first={seeds[0]}", f"--count={len(seeds)}", f"--group={len(seeds)}"]
        results.record(f"methods {seeds[0]} to {seeds[-1]}", together, replay)


def choose_programs(options: argparse.Namespace) -> list[Path]:
    sources = sorted((ROOT / FOLDER).glob("*.java"))
    for name in options.names:
        if not any(name in source.stem for source in sources):
            sys.exit(f"no program in {FOLDER} has '{name}' in its name")
    if options.names or options.first is not None or options.count is not None:
        return [source for source in sources if any(name in source.stem for name in options.names)]
    return sources if options.full else random.Random(options.seed).sample(sources, QUICK_PROGRAMS)


def choose_seeds(options: argparse.Namespace) -> range:
    if options.names and options.first is None and options.count is None:
        return range(0)
    first = options.first or options.seed
    return range(first, first + (options.count or (FULL_METHODS if options.full else QUICK_METHODS)))


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    add_names_option(parser)
    parser.add_argument("--first", type=positive, help="the seed of the first random method (default: --seed)")
    counts = f"{QUICK_METHODS}, or {FULL_METHODS} with --full"
    parser.add_argument("--count", type=positive, help=f"run only random methods, and this many (default: {counts})")
    parser.add_argument("--group", type=positive, default=4, help="how many of them share a kernel (default: 4)")
    parser.add_argument("--keep", type=lambda text: Path(text).resolve(), metavar="FOLDER", help="leave their sources there")
    parser.add_argument("--kernel", default="generate", help="what to map each method to (default: generate)")
    parser.add_argument("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)))


def run(options: argparse.Namespace, results: Results) -> None:
    programs, seeds = choose_programs(options), choose_seeds(options)
    groups = [seeds[start : start + options.group] for start in range(0, len(seeds), options.group)]
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(lambda source: run_program(source, options, results), programs))
        list(pool.map(lambda group: run_group(group, options, results), groups))


SUITE = Suite("generated", "Methods on generated hardware, against stock java", run, add_options)
