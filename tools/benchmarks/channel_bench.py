"""The sections of tools/bench that measure channels and services."""

import json
import os
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.cluster_bench import ROOT, ClusterBench, ClusterBenchError, Result
from benchmarks.cluster_bench import print_row, require, resident_megabytes, run, two_cores

PROGRAMS = "tests/bench/channels"
ROUNDS = 3
ROUND_TRIP_ROUNDS = 7  # The medians of two processes can differ by a fifth.
MESSAGES = {"Long": 8, "byte[64]": 64}
CAPACITIES = [16, 1024]
SCHEMES = ["distributed", "central", "explicit"]
NODE_COUNTS = [2, 4, 8, 16]
CHANNELS_PER_NODE = 240
SENDS_PER_CHANNEL = 10
SERVICES = 100_000
DROPPED_CHANNELS = 1_000_000


def counted(launcher: list[str], program: list[str]) -> dict[str, int]:
    """The stats of channels, and the cluster's messages."""
    with tempfile.NamedTemporaryFile() as file:
        run([*launcher, f"--stats-file={file.name}", *program])
        stats = json.loads(Path(file.name).read_text())
        return {**stats["channels"], "messages": stats["dsm"]["messages"]}


def medians(*measurements: Callable[[], float], count: int = ROUNDS) -> list[float]:
    """They take turns, so that a disturbance does not fall on one alone."""
    rounds = [[measurement() for measurement in measurements] for _ in range(count)]
    return [statistics.median(column) for column in zip(*rounds)]


def micros(command: list[str]) -> Callable[[], float]:
    return lambda: run(command).figure("nanoseconds") / 1e3


def mpi_round_trip(payload: int, scratch: str) -> float:
    """NetPIPE's ping-pong. It writes the bytes, the rate and the seconds for one way."""
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    settings = {"pml": "ob1", "btl": "tcp,self", "btl_tcp_if_include": "lo", "oob_tcp_if_include": "lo"}
    mpirun = ["mpirun", *as_root, "-n", "2", "--use-hwthread-cpus", "--bind-to", "hwthread"]
    mpirun += [word for setting in settings.items() for word in ("--mca", *setting)]
    sizes = ["-l", str(payload), "-u", str(payload), "-p", "0"]
    run(["taskset", "-c", ",".join(two_cores()), *mpirun, "NPopenmpi", *sizes, "-o", f"{scratch}/netpipe"])
    return 2e6 * float(Path(scratch, "netpipe").read_text().split()[2])


def round_trips(bench: ClusterBench) -> None:
    """Each side has a core to itself, and none sleeps. `poll` is a node's way to spin; `spin` watches one socket only."""
    print_row("Round trip, us", "bare, spin", "bare, poll", "Open MPI", "channel", "over poll", "over MPI")
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as scratch:
        bare = f"{scratch}/bare_round_trip"
        run(["clang-19", "-O2", "-o", bare, str(ROOT / "tests/bench/cluster/bare_round_trip.c")])
        for message, payload in MESSAGES.items():
            times = medians(
                *(micros([bare, str(payload), waits, *two_cores(), waits]) for waits in ("spin", "poll")),
                lambda: mpi_round_trip(payload, scratch),
                micros(bench.two_pinned_nodes() + bench.program(PROGRAMS, "RoundTrips", message)),
                count=ROUND_TRIP_ROUNDS,
            )
            _, poll, mpi, channel = times
            print_row(message, *(f"{time:.1f}" for time in times), f"{channel / poll:.2f}x", f"{channel / mpi:.2f}x")


def streaming(bench: ClusterBench) -> None:
    """The queue gets the better of two protocols."""
    print_row("Streaming, us a message", "queue", "queue, lsi", "channel", "speed-up")
    for capacity in CAPACITIES:
        queue, channel = (bench.program(PROGRAMS, "Streaming", pipe, str(capacity)) for pipe in ("queue", "channel"))
        commands = [queue, ["--protocol=lsi", *queue], channel]
        times = medians(*(micros(bench.two_pinned_nodes() + command) for command in commands))
        print_row(f"capacity {capacity}", *(f"{time:.2f}" for time in times), f"{min(times[:2]) / times[2]:.1f}x")


def translation_cache(bench: ClusterBench) -> None:
    print_row("Round trip of a Long", "cache on us", "cache off us", "ratio")
    program = bench.program(PROGRAMS, "RoundTrips", "Long", "5000")
    for scheme in SCHEMES:
        launcher = [*bench.two_pinned_nodes(), f"--translation={scheme}"]
        on, off = medians(*(micros([*launcher, f"--translation-cache={cache}", *program]) for cache in ("on", "off")))
        print_row(scheme, f"{on:.1f}", f"{off:.1f}", f"{off / on:.2f}x")


def translation_load(bench: ClusterBench) -> None:
    """Counts, which do not depend on the machine."""
    program = bench.program(PROGRAMS, "AllToAll", str(CHANNELS_PER_NODE), str(SENDS_PER_CHANNEL))
    print_row("Busiest table, look-ups", *(f"{nodes} nodes" for nodes in NODE_COUNTS), "frames/send")
    for cache in ("on", "off"):
        for scheme in SCHEMES:
            options = ["--jit=off", f"--translation={scheme}", f"--translation-cache={cache}"]
            runs = [counted(bench.cluster(nodes) + options, program) for nodes in NODE_COUNTS]
            sends = [nodes * CHANNELS_PER_NODE * SENDS_PER_CHANNEL for nodes in NODE_COUNTS]
            require([stats["sends"] for stats in runs] == sends, "some sends were not counted")
            cells = [str(stats["busiest_node_translations"]) for stats in runs]
            print_row(f"{scheme}, cache {cache}", *cells, f"{runs[-1]['messages'] / sends[-1]:.2f}")


def run_watched(command: list[str]) -> tuple[Result, list[float]]:
    """Also returns the peak resident memory of all nodes together in each quarter of the run."""
    samples: list[float] = []
    result = run(command, lambda node0: samples.append(resident_megabytes(node0)))
    return result, [max(samples[len(samples) * part // 4 : len(samples) * (part + 1) // 4]) for part in range(4)]


def services(bench: ClusterBench) -> None:
    print_row("Services", "vm run s", "cluster s", *(f"MB, quarter {number}" for number in range(1, 5)))
    accounts = bench.program("samples/channels", "Accounts", str(SERVICES))
    churn = bench.program(PROGRAMS, "Churn", str(DROPPED_CHANNELS))
    for label, nodes, heap, program in (
        (f"{SERVICES:,} on 4 nodes", 4, "-Xmx256m", accounts),
        (f"{DROPPED_CHANNELS:,} reply channels", 2, "-Xmx64m", churn),
    ):
        plain = run([*bench.plain(), heap, *program])
        result, peaks = run_watched([*bench.cluster(nodes), heap, *program])
        require(result.stdout == plain.stdout, f"it prints something else on {nodes} nodes")
        print_row(label, f"{plain.seconds:.1f}", f"{result.seconds:.1f}", *(f"{peak:.0f}" for peak in peaks))


ACTIONS = {
    "round-trips": round_trips,
    "streaming": streaming,
    "translation-cache": translation_cache,
    "translation-load": translation_load,
    "services": services,
}
SECTIONS = list(ACTIONS)


def measure(bench: ClusterBench, sections: list[str]) -> bool:
    """Prints those of the sections that are its own, and returns whether every run succeeded."""
    succeeded = True
    for section, action in ACTIONS.items():
        if section not in sections:
            continue
        try:
            action(bench)
        except ClusterBenchError as error:
            print(f"FAILED: {error}")
            succeeded = False
        print(flush=True)
    return succeeded
