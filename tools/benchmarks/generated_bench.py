"""The `generated` section of tools/bench: generated hardware against Vitis HLS, the JIT, its model and hand-written RTL."""

import json
import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/generated"
# The estimates of Vitis HLS 2023.1 for PolyBench's SMALL sizes, without pragmas and with every array on chip.
# They are from the public data set github.com/stefanpie/hls-polybench.
VITIS_CYCLES = {
    "Gemm": 342_541,
    "Atax": 118_912,
    "Bicg": 115_207,
    "Mvt": 205_202,
    "Gesummv": 64_828,
    "Jacobi1d": 20_881,
    "Jacobi2d": 1_861_681,
    "Seidel2d": 64_659_281,
    "FloydWarshall": 11_664_005,
}
RECURRENCES = ["Seidel2d"]  # Each result needs the one before, so no schedule helps. The mean leaves them out.
COMPUTE_DENSE = ["NBody", "Mandelbrot", "ManyHashes", "ManyAlignments"]
# Each hand-written kernel's sample and method.
HAND_WRITTEN = {
    "sharpen": (ROOT / "samples/sharpen/Sharpen.java", "Sharpen.apply"),
    "beamform": (ROOT / "samples/beamform/Beamformer.java", "Beamformer.apply"),
}
TIMEOUT_SECONDS = 3600

Row = tuple[list[str], float]  # Some cells, and the ratio that follows them.


class GeneratedBenchError(Exception):
    """A run that failed, or that did not measure what it should."""


@dataclass
class Run:
    cycles_per_call: int
    link_bytes: int
    stderr: str


def mapped_method(source: Path) -> str:
    return str(re.findall(r"^// map: (\S+)$", source.read_text(), re.MULTILINE)[0])


def run(vm: Sequence[str], method: str, kernel: str, words: Sequence[str | Path]) -> Run:
    """Runs a program on u250. Every call must succeed on the kernel, and agree with the Java body."""
    command = [*vm, "--platform=u250", f"--map={method}={kernel}", "--trace=hw", "--stats-file=stats.json", *words]
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as scratch:
        try:
            result = subprocess.run(command, cwd=scratch, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise GeneratedBenchError(f"it took over {TIMEOUT_SECONDS} s") from None
        said = "".join(f"\n    {line}" for line in result.stderr.splitlines() if line.startswith(("vm:", " ")))[:1000]
        if result.returncode != 0:
            raise GeneratedBenchError(f"it ended with exit code {result.returncode}{said}")
        counts = json.loads(Path(scratch, "stats.json").read_text())["hw"]
    calls, fallbacks, mismatches = counts["kernel_calls"], counts["fallbacks"], counts["mismatches"]
    if calls == 0 or fallbacks != 0 or mismatches != 0:
        raise GeneratedBenchError(f"{calls} kernel calls, {fallbacks} fallbacks and {mismatches} mismatches{said}")
    link_bytes = sum(map(int, re.findall(r"^\[hw\] .* call .* link_bytes=(\d+)", result.stderr, re.MULTILINE)))
    return Run(counts["cycles"] // calls, link_bytes, result.stderr)


def cycles_in_fpga_memory(vm: Sequence[str], method: str, kernel: str, program: Sequence[str | Path]) -> int:
    result = run(vm, method, kernel, ["--gc=dual-semispace", f"--prefer={method}:*", *program])
    if result.link_bytes != 0:
        raise GeneratedBenchError(f"{result.link_bytes} bytes crossed the link, so some data was not in FPGA memory")
    return result.cycles_per_call


def speed_up(vm: Sequence[str], method: str, kernel: str, program: Sequence[str | Path]) -> Row:
    result = run(vm, method, kernel, ["--verify-kernels", "--stats", *program])
    text = " ".join(result.stderr.split())  # The sentence may be wrapped.
    sentence = re.search(r"In modelled time, \S+ on \S+ is ([\d.]+)x as fast as in Java", text)
    if sentence is None:
        reason = re.search(r"There is no speed-up .*? optimised code", text)
        raise GeneratedBenchError(reason[0] if reason else "--stats gives no speed-up")
    return [f"{result.cycles_per_call:,}"], float(sentence[1])


def against_vitis(vm: Sequence[str], name: str) -> Row:
    source = PROGRAMS / f"{name}.java"
    cycles = cycles_in_fpga_memory(vm, mapped_method(source), "generate", [source, "small"])
    return [f"{VITIS_CYCLES[name]:,}", f"{cycles:,}"], cycles / VITIS_CYCLES[name]


def against_jit(vm: Sequence[str], name: str) -> Row:
    source = PROGRAMS / f"{name}.java"
    return speed_up(vm, mapped_method(source), "generate", [source, "large"])


def against_hand_written(vm: Sequence[str], kernel: str) -> Row:
    source, method = HAND_WRITTEN[kernel]
    written, generated = (run(vm, method, each, [source]).cycles_per_call for each in (kernel, "generate"))
    return [f"{written:,}", f"{generated:,}"], generated / written


def against_rtl(vm: Sequence[str], name: str, in_fpga_memory: bool) -> Row:
    source = PROGRAMS / f"{name}.java"
    method = mapped_method(source)

    def cycles_of(kernel: str) -> int:
        if in_fpga_memory:
            return cycles_in_fpga_memory(vm, method, kernel, [source, "small"])
        return run(vm, method, kernel, [source, "small"]).cycles_per_call

    simulated, modelled = cycles_of("generate"), cycles_of("generate:model")
    return [f"{simulated:,}", f"{modelled:,}"], modelled / simulated


def print_row(label: str, *cells: str) -> None:
    print(f"{label:<26}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def print_table(
    heading: Sequence[str], names: Iterable[str], row: Callable[[str], Row], in_mean: Collection[str] = ()
) -> bool:
    """Returns whether every row succeeded."""
    print_row(*heading)
    ratios: dict[str, float] = {}
    succeeded = True
    for name in names:
        try:
            cells, ratios[name] = row(name)
            print_row(name if name in in_mean or not in_mean else f"{name} (not in mean)", *cells, f"{ratios[name]:.2f}x")
        except GeneratedBenchError as error:
            print(f"{name:<26}FAILED: {error}", flush=True)
            succeeded = False
    if in_mean and all(name in ratios for name in in_mean):  # A mean without the failures flatters.
        mean = statistics.geometric_mean(ratios[name] for name in in_mean)
        print_row("geometric mean", *[""] * (len(heading) - 2), f"{mean:.2f}x")
    print()
    return succeeded


def measure(vm: Sequence[str]) -> bool:
    """Prints the section, and returns whether every run succeeded. `vm` is the command up to `run` and its options."""
    print("Vitis HLS's cycles are its own estimates, from github.com/stefanpie/hls-polybench.")
    heading = ["PolyBench, cycles", "Vitis HLS", "generated", "ratio"]
    in_mean = [name for name in VITIS_CYCLES if name not in RECURRENCES]
    succeeded = print_table(heading, VITIS_CYCLES, lambda name: against_vitis(vm, name), in_mean)
    heading = ["Compute-dense", "cycles a call", "speed-up"]
    succeeded &= print_table(heading, COMPUTE_DENSE, lambda name: against_jit(vm, name), COMPUTE_DENSE)
    for place, in_fpga_memory in (("on the host", False), ("in FPGA memory", True)):
        heading = [f"Cycles, {place}", "RTL", "C model", "ratio"]
        succeeded &= print_table(heading, VITIS_CYCLES, partial(against_rtl, vm, in_fpga_memory=in_fpga_memory))
    heading = ["Samples, cycles a call", "hand-written", "generated", "ratio"]
    return succeeded & print_table(heading, HAND_WRITTEN, lambda name: against_hand_written(vm, name))
