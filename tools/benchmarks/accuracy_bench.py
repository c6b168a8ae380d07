"""The `accuracy` section of tools/bench: `vm explore`'s shares and `vm run`'s speed-ups, against the wall clock.

Each program in tests/bench/accuracy times its own calls in a plain run. The later half of them are warm, and are the
truth for both figures. The share of the whole run, in which a method may wait long for the JIT, is shown beside it.
"""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from .kernel_bench import print_row

HERE = Path(__file__).resolve().parents[2] / "tests/bench/accuracy"
MOST_POINTS = 10
MOST_ERROR = 0.25
# Few, as a user would make them on a slow emulator.
VERIFIED_ROUNDS = 20
# On a shared machine, a short call takes half as long again in one plain run as in the next.
RUNS = 3


class AccuracyError(Exception):
    """A run that failed, or that printed no figure."""


class Clock:
    """What Laps.java has printed, by method."""

    def __init__(self, output: str) -> None:
        run_nanos = int(re.findall(r"^run (\d+)$", output, re.MULTILINE)[0])
        rows = re.findall(r"^lap (\w+) (\d+) (\d+) (\d+)$", output, re.MULTILINE)
        self.warm_call_nanos = {method: int(mean) for method, _, _, mean in rows}
        self.whole_shares = {method: int(nanos) / run_nanos for method, _, nanos, _ in rows}
        warm_nanos = {method: int(calls) * int(mean) for method, calls, _, mean in rows}
        warm_run_nanos = run_nanos * (1 - sum(self.whole_shares.values())) + sum(warm_nanos.values())
        self.warm_shares = {method: nanos / warm_run_nanos for method, nanos in warm_nanos.items()}


def run(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise AccuracyError(result.stderr[-2000:])
    return result.stdout


def verify(vm: Path, program: Sequence[str | Path], mapping: str, scratch: Path) -> tuple[float, float]:
    """The speed-up that a verified run prints, and the modelled nanoseconds of one call of its kernel."""
    file = scratch / "stats.json"
    run(vm, "run", f"--map={mapping}", "--verify-kernels", f"--stats-file={file}", *program, str(VERIFIED_ROUNDS))
    stats = json.loads(file.read_text())
    printed = re.search(r"is (\S+)x as fast as in Java", " ".join(stats["notes"]))
    if printed is None or stats["hw"]["kernel_calls"] != VERIFIED_ROUNDS:
        raise AccuracyError(" ".join(stats["notes"]))
    return float(printed[1]), 1e9 * stats["hw"]["modelled_kernel_seconds"] / VERIFIED_ROUNDS


def check(vm: Path, classes: Path, source: Path, scratch: Path) -> bool:
    """Prints a row for each method that the program times, and returns whether all figures are close enough."""
    name = source.stem
    about = dict(re.findall(r"^// (kind|kernel): (.+)$", source.read_text(), re.MULTILINE))
    program: list[str | Path] = ["-cp", classes, name]
    mapping = f"{name}.{about['kernel']}={HERE / 'kernels' / about['kernel']}"
    clocks, verified = [], []
    for _ in range(RUNS):
        clocks.append(Clock(run(vm, "run", *program)))
        verified.append(verify(vm, program, mapping, scratch))
    printed = median(speed_up for speed_up, _ in verified)
    kernel_nanos = median(nanos for _, nanos in verified)
    explored = json.loads(run(vm, "explore", "--no-generate", "--format=json", "-o", scratch / name, *program))
    shares = {method["name"]: method["time_share"] for method in explored["methods"]}

    holds = True
    for method in clocks[0].warm_shares:
        whole = median(clock.whole_shares[method] for clock in clocks)
        warm = median(clock.warm_shares[method] for clock in clocks)
        by_explore = shares.get(f"{name}.{method}", 0)
        cells = [about["kind"], *(f"{share:.1%}" for share in (whole, warm, by_explore))]
        is_close = 100 * abs(by_explore - warm) <= MOST_POINTS
        if method == about["kernel"]:
            speed_up = median(clock.warm_call_nanos[method] for clock in clocks) / kernel_nanos
            error = printed / speed_up - 1
            cells += [f"{speed_up:.3g}x", f"{printed:.3g}x", f"{error:+.0%}"]
            is_close &= abs(error) <= MOST_ERROR
        print_row(f"{name}.{method}", *cells, *([] if is_close else ["FAILED"]))
        holds &= is_close
    return holds


def find_programs() -> Sequence[Path]:
    return [source for source in sorted(HERE.glob("*.java")) if "// kernel: " in source.read_text()]


def measure(vm: Path, classes: Path) -> bool:
    """Prints the section, and returns whether every figure is within its limit."""
    print_row("Accuracy", "kind", "whole share", "warm share", "explore's", "clock's gain", "printed", "error")
    holds = True
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as scratch:
        for source in find_programs():
            try:
                holds &= check(vm, classes, source, Path(scratch))
            except AccuracyError as error:
                print(f"{source.stem:<26}FAILED: {error}", flush=True)
                holds = False
    print()
    return holds
