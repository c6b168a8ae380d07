"""The `kernels` section of tools/bench: what the bridge adds to the cost of simulating a design, and of a call."""

import json
import re
import subprocess
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HERE = ROOT / "tests/bench/kernels"
# Each kernel's method in KernelCalls.java, and how many calls to take the best of.
DESIGNS = {"smith-waterman": ("align", 100), "sharpen": ("sharpen", 20)}
ROUNDS = 3
EMPTY_BATCHES = 50

Figures = dict[str, int]


class KernelBenchError(Exception):
    """A run that failed, or whose result differs from its peer's."""


def run(command: Sequence[str | Path], folder: Path) -> Figures:
    """The figures that a command prints, one on each line behind its name."""
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise KernelBenchError(f"{command[0]} failed\n{result.stderr[-2000:]}")
    return {name: int(value) for name, value in re.findall(r"^(\w+) (-?\d+)$", result.stdout, re.MULTILINE)}


def build_bare_bench(kernel: str, method: str, scratch: Path) -> Path:
    """Verilator's own build of the kernel, optimised as Ferry's is."""
    folder = ROOT / "hwbridge/kernels" / kernel
    rtl = tomllib.loads((folder / "kernel.toml").read_text())["rtl"]
    options = "--cc --exe --build -j 2 -O3 --x-assign 0 --x-initial 0 --prefix Vkernel -MAKEFLAGS OPT_FAST=-O2".split()
    options += ["-CFLAGS", f"-D{method.upper()}", "--top-module", rtl["top"], "--Mdir", str(scratch / kernel)]
    options += [f"-G{name}={value}" for name, value in rtl.get("parameters", {}).items()]
    source = scratch / "bare_bench.cpp"  # make cannot take a path with spaces, and the checkout's may have them.
    source.write_bytes((HERE / "bare_bench.cc").read_bytes())
    run(["verilator", *options, *rtl["sources"], source], folder)
    return scratch / kernel / "Vkernel"


def run_on_ferry(vm: Sequence[str], kernel: str, method: str, repeats: int, scratch: Path) -> Figures:
    stats = scratch / "stats.json"
    options = ["--platform=instant.toml", "--trust-kernels", f"--map=KernelCalls.{method}={kernel}", f"--stats-file={stats}"]
    figures = run([*vm, *options, "KernelCalls.java", method, str(repeats)], HERE)
    totals = json.loads(stats.read_text())["hw"]
    return {**figures, "cycles": totals["cycles"] // totals["kernel_calls"]}


def megacycles_per_second(runs: Sequence[Figures]) -> float:
    return max(1e3 * figures["cycles"] / figures["nanoseconds"] for figures in runs)


def print_row(label: str, *cells: str) -> None:
    print(f"{label:<26}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def compare_with_bare_bench(vm: Sequence[str], kernel: str, scratch: Path) -> None:
    method, calls = DESIGNS[kernel]
    executable = build_bare_bench(kernel, method, scratch)
    bare, ferry = [], []
    for _ in range(ROUNDS):
        bare.append(run([executable, str(calls)], scratch))
        ferry.append(run_on_ferry(vm, kernel, method, calls, scratch))
    if bare[0]["checksum"] != ferry[0]["checksum"]:
        raise KernelBenchError(f"checksum {ferry[0]['checksum']}, but the bare bench's is {bare[0]['checksum']}")
    rates = [megacycles_per_second(bare), megacycles_per_second(ferry)]
    cycles = [str(side[0]["cycles"]) for side in (bare, ferry)]
    print_row(kernel, *cycles, *(f"{rate:.2f}" for rate in rates), f"{rates[1] / rates[0]:.0%}")


def measure(vm: Sequence[str]) -> bool:
    """Prints the section, and returns whether every run succeeded. `vm` is the command up to `run` and its options."""
    print_row("Kernels", "bare cycles", "vm cycles", "bare Mcycle/s", "vm Mcycle/s", "rate kept")
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as name:
        try:
            for kernel in DESIGNS:
                compare_with_bare_bench(vm, kernel, Path(name))
            empty = run_on_ferry(vm, "empty", "empty", EMPTY_BATCHES, Path(name))
        except KernelBenchError as error:
            print(f"FAILED: {error}\n", flush=True)
            return False
    print(f"a call to an empty C model takes {empty['nanoseconds'] / empty['checksum'] / 1e3:.2f} us\n", flush=True)
    return True
