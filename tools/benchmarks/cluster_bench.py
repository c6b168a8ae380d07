"""The sections of tools/bench that measure `vm cluster`. Each sets a figure beside a peer's from the same run."""

import json
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SECTIONS = ["speed-up", "barriers", "faults", "cluster-hello", "metadata", "garbage", "adaptive", "arrays"]
SECTIONS += ["encryption"]
# Each has two threads, and takes about ten seconds on one core.
COARSE_PROGRAMS = {"RayTracer": ["1500", "2"], "MonteCarlo": ["130", "2"], "NBody": ["10000", "2", "26"]}
SPEED_UP_ROUNDS = 2
FIXED_PROTOCOLS = ["lsi", "lsu", "esi", "esu"]
# Each takes a second or two on two nodes.
PROTOCOL_PROGRAMS = {
    "PMC": ["samples/disk", "ProducerConsumers", "8", "2500"],
    "JCB": ["samples/disk", "Jacobi", "240", "8", "2000"],
    "MM": ["samples/disk", "MatrixProduct", "60"],
    "RayTracer": ["samples/cluster", "RayTracer", "700", "2"],
    "MonteCarlo": ["samples/cluster", "MonteCarlo", "30", "2"],
    "NBody": ["samples/cluster", "NBody", "5000", "2", "26"],
}
PROTOCOL_ROUNDS = 3
# Elements and passes.
INTERLEAVED_SIZES = [("200000", "100"), ("4000000", "1")]
BARRIER_TIME_FACTOR = 3  # Code with barriers takes longer to compile, and that must be over.
FAULT_PAYLOADS = [64, 4096]
FAULT_ROUNDS = 3
HELLO_RUNS = 15
BULK_MEGABYTES = 256
# Stands for ssh, so that a job on this machine counts as spanning hosts.
LOCAL_LOGIN = """sh -c 'for command; do :; done; exec sh -c "$command"' login"""
SHARED_OBJECTS = 200_000
GARBAGE_MEGABYTES = 1024
TIMEOUT_SECONDS = 600


class ClusterBenchError(Exception):
    """A run that failed, or that did not do what it was meant to measure."""


@dataclass
class Result:
    stdout: str
    seconds: float

    def figure(self, name: str) -> int:
        return int(re.findall(rf"^{name} (-?\d+)$", self.stdout, re.MULTILINE)[0])


def run(command: Sequence[str], watch: Callable[[int], None] | None = None, limit: int = TIMEOUT_SECONDS) -> Result:
    """`watch` is given the process id twenty times a second. The process is killed after `limit` seconds."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while True:
            try:
                stdout, stderr = process.communicate(timeout=0.05 if watch else limit)
                break
            except subprocess.TimeoutExpired:
                if time.perf_counter() - start >= limit:
                    process.kill()
                    process.communicate()
                    raise ClusterBenchError(f"over {limit} s: {shlex.join(command)}") from None
                if watch:
                    watch(process.pid)
    if process.returncode != 0:
        raise ClusterBenchError(f"{shlex.join(command)} ended with {process.returncode}\n{stderr[-2000:]}")
    return Result(stdout, time.perf_counter() - start)


def require(holds: object, problem: str) -> None:
    if not holds:
        raise ClusterBenchError(problem)


def print_row(label: str, *cells: str) -> None:
    print(f"{label:<26}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def two_cores() -> tuple[str, str]:
    cores = sorted(os.sched_getaffinity(0))
    require(len(cores) >= 2, "this needs two cores")
    return str(cores[0]), str(cores[1])


def resident_megabytes(node0: int) -> float:
    """Of all nodes of a job on this machine; 0 if it is just ending."""
    try:
        workers = Path(f"/proc/{node0}/task/{node0}/children").read_text().split()
        pages = [int(Path(f"/proc/{node}/statm").read_text().split()[1]) for node in [node0, *workers]]
    except OSError:
        return 0
    return sum(pages) * os.sysconf("SC_PAGESIZE") / 2**20


class ClusterBench:
    def __init__(self, vm: Path, options: list[str], seconds: float, compile_folder: Callable[[str], Path]) -> None:
        self.vm = str(vm)
        self.options = options
        self.seconds = str(BARRIER_TIME_FACTOR * seconds)
        self.compile_folder = compile_folder

    def program(self, folder: str, *words: str) -> list[str]:
        return ["-cp", str(self.compile_folder(folder)), *words]

    def plain(self) -> list[str]:
        return [self.vm, "run", *self.options]

    def cluster(self, nodes: int) -> list[str]:
        return [self.vm, "cluster", "-n", str(nodes), *self.options]

    def two_pinned_nodes(self) -> list[str]:
        return ["taskset", "-c", ",".join(two_cores()), *self.cluster(2), "--pin"]

    @staticmethod
    def run_counted(launcher: list[str], program: list[str], limit: int = TIMEOUT_SECONDS) -> tuple[Result, dict[str, Any]]:
        """Also returns the stats of the shared heap."""
        with tempfile.NamedTemporaryFile() as file:
            result = run([*launcher, f"--stats-file={file.name}", *program], limit=limit)
            return result, json.loads(Path(file.name).read_text())["dsm"]

    def speed_up(self) -> None:
        """Whole runs, so each node's start-up and compiling count."""
        print_row("Speed-up", "one core s", "two nodes s", "speed-up")
        launchers = [["taskset", "-c", two_cores()[0], *self.plain()], self.two_pinned_nodes()]
        for name, arguments in COARSE_PROGRAMS.items():
            program = self.program("samples/cluster", name, *arguments)
            pairs = [[run(launcher + program) for launcher in launchers] for _ in range(SPEED_UP_ROUNDS)]
            require(all(one.stdout == two.stdout for one, two in pairs), f"{name} prints something else on two nodes")
            one, two = (min(result.seconds for result in side) for side in zip(*pairs))
            print_row(name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}x")

    def compare_steady(self, title: str, programs: dict[str, list[str]], is_shared: bool) -> None:
        print_row(title, "vm run ms", "-n 2 ms", "ratio")
        ratios = []
        for name, words in programs.items():
            program = self.program("tests/bench", *words, self.seconds)
            plain = run(self.plain() + program)
            clustered, stats = self.run_counted(self.cluster(2), program)
            require(plain.figure("checksum") == clustered.figure("checksum"), f"{name} has another checksum")
            require(stats["threads_per_node"][1] or not is_shared, f"the data of {name} was not built on a worker")
            millis = [result.figure("nanoseconds") / 1e6 for result in (plain, clustered)]
            ratios.append(millis[1] / millis[0])
            print_row(name, *(f"{value:.1f}" for value in millis), f"{ratios[-1]:.2f}x")
        if len(ratios) > 1:
            print_row("geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}x")

    def barriers(self, names: list[str]) -> None:
        self.compare_steady("Barriers, local data", {name: [name] for name in names}, is_shared=False)
        print()
        known = run(self.plain() + self.program("tests/bench", "SharedData")).stdout.split()
        programs = {name: ["SharedData", name] for name in names if name in known}
        self.compare_steady("Barriers, shared data", programs, is_shared=True)

    def faults(self) -> None:
        """Medians. Node 1 asks, and spins because it has a core to itself; node 0 sleeps until it is asked."""
        print_row("Read fault", "bare TCP us", "fault us", "ratio")
        home, reader = two_cores()
        with tempfile.TemporaryDirectory(prefix="ferry-bench-") as scratch:
            bare = f"{scratch}/bare_round_trip"
            run(["clang-19", "-O2", "-o", bare, str(ROOT / "tests/bench/cluster/bare_round_trip.c")])
            for payload in FAULT_PAYLOADS:
                program = self.program("tests/bench/cluster", "ReadFaults", str(payload))
                pairs = []
                for _ in range(FAULT_ROUNDS):
                    faults, stats = self.run_counted([*self.two_pinned_nodes(), "--protocol=lsi"], program)
                    require(stats["read_faults"] >= faults.figure("reads"), "some reads did not fault")
                    pairs.append([run([bare, str(payload), "spin", reader, home]), faults])
                trip, fault = (statistics.median(one.figure("nanoseconds") / 1e3 for one in side) for side in zip(*pairs))
                print_row(f"{payload} bytes", f"{trip:.1f}", f"{fault:.1f}", f"{fault / trip:.2f}x")

    def cluster_hello(self) -> None:
        print_row("Cluster start-up", "vm run s", "-n 4 s", "ratio")
        program = self.program("tests/java/bytecode", "HelloWorld")
        pairs = [[run(launcher + program) for launcher in (self.plain(), self.cluster(4))] for _ in range(HELLO_RUNS)]
        plain, four = (min(result.seconds for result in side) for side in zip(*pairs))
        print_row("HelloWorld", f"{plain:.3f}", f"{four:.3f}", f"{four / plain:.2f}x")

    def metadata(self) -> None:
        """An object counts once for each node that has it."""
        print_row("Protocol state", "objects", "KB", "bytes each")
        for access in ("read", "write"):
            program = self.program("tests/bench/cluster", "SharedObjects", str(SHARED_OBJECTS), access)
            _, stats = self.run_counted(self.cluster(2), program)
            objects, size = stats["objects_in_tables"], stats["metadata_bytes"]
            require(objects >= 2 * SHARED_OBJECTS, "the objects are not on both nodes")
            print_row(f"a worker {access}s each", str(objects), str(size // 1000), f"{size / objects:.1f}")

    def garbage(self) -> None:
        """The peak resident memory of four nodes in each quarter of the run. The heaps fill in the first."""
        print_row("Cyclic garbage", "seconds", *(f"MB, quarter {number}" for number in range(1, 5)), "last/second")
        program = self.program("tests/java/cluster", "CyclicGarbage", str(GARBAGE_MEGABYTES))
        samples: list[float] = []
        result = run([*self.cluster(4), "-Xmx64m", *program], lambda node0: samples.append(resident_megabytes(node0)))
        require(result.stdout == run(self.plain() + program).stdout, "it prints something else on four nodes")
        peaks = [max(samples[len(samples) * part // 4 : len(samples) * (part + 1) // 4]) for part in range(4)]
        cells = [f"{result.seconds:.1f}", *(f"{peak:.0f}" for peak in peaks), f"{peaks[3] / peaks[1]:.2f}x"]
        print_row(f"{GARBAGE_MEGABYTES} MB, -Xmx64m", *cells)

    def adaptive(self) -> None:
        """Whole runs. The protocols take turns, so that a slow spell of the machine hits them all."""
        protocols = [*FIXED_PROTOCOLS, "adaptive"]
        print_row("Seconds", *protocols, "over the best")
        for name, words in PROTOCOL_PROGRAMS.items():
            commands = [[*self.two_pinned_nodes(), f"--protocol={one}", *self.program(*words)] for one in protocols]
            rounds = [[run(command) for command in commands] for _ in range(PROTOCOL_ROUNDS)]
            require(len({result.stdout for results in rounds for result in results}) == 1, f"{name} has several answers")
            best = [min(result.seconds for result in results) for results in zip(*rounds)]
            print_row(name, *(f"{seconds:.2f}" for seconds in best), f"{best[-1] / min(best[:-1]):.2f}x")

    def arrays(self) -> None:
        protocols = [*FIXED_PROTOCOLS, "adaptive"]
        print_row("Interleaved, messages", *protocols, "over the best")
        for elements, passes in INTERLEAVED_SIZES:
            program = self.program("tests/bench/cluster", "Interleaved", elements, passes)
            runs = [self.run_counted([*self.two_pinned_nodes(), f"--protocol={one}"], program) for one in protocols]
            require(len({result.stdout for result, _ in runs}) == 1, "Interleaved has several answers")
            counts = [stats["messages"] for _, stats in runs]
            print_row(f"{passes} x {elements} longs", *map(str, counts), f"{counts[-1] / min(counts[:-1]):.3f}x")
        print()
        print_row("Shared arrays, warm", "one core s", "two nodes s", "speed-up")
        launchers = [["taskset", "-c", two_cores()[0], *self.plain()], self.two_pinned_nodes()]
        for name in ("StreamFill", "WarmJacobi"):
            program = self.program("tests/bench/cluster", name)
            pairs = [[run(launcher + program) for launcher in launchers] for _ in range(SPEED_UP_ROUNDS)]
            require(all(one.figure("checksum") == two.figure("checksum") for one, two in pairs), f"{name} differs")
            one, two = (min(result.figure("nanoseconds") / 1e9 for result in side) for side in zip(*pairs))
            print_row(name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}x")

    def encryption(self) -> None:
        """Two nodes on loopback, where no network hides the cost. Medians of round trips, and the best of the rest."""
        print_row("Encryption", "--plaintext", "TLS", "ratio")
        with tempfile.NamedTemporaryFile("w") as hosts:
            print("localhost port=22", file=hosts, flush=True)
            launcher = [*self.two_pinned_nodes(), f"--hosts={hosts.name}", f"--ssh={LOCAL_LOGIN}", "--interface=lo"]

            def compare(label: str, words: list[str], rounds: int, figure: Callable[[Sequence[Result]], float]) -> None:
                pairs = [[run([*launcher, "--plaintext", *words]), run(launcher + words)] for _ in range(rounds)]
                plain, encrypted = (figure(side) for side in zip(*pairs))
                print_row(label, f"{plain:.1f}", f"{encrypted:.1f}", f"{encrypted / plain:.2f}x")

            def round_trip(results: Sequence[Result]) -> float:
                return statistics.median(result.figure("nanoseconds") / 1e3 for result in results)

            def rate(results: Sequence[Result]) -> float:
                return max(BULK_MEGABYTES * 1e9 / result.figure("nanoseconds") for result in results)

            for payload in FAULT_PAYLOADS:
                faults = ["--protocol=lsi", *self.program("tests/bench/cluster", "ReadFaults", str(payload))]
                compare(f"read fault of {payload} B, us", faults, FAULT_ROUNDS, round_trip)
            bulk = ["-Xmx1g", *self.program("tests/bench/cluster", "BulkRead", str(BULK_MEGABYTES))]
            compare("reading an array, MB/s", bulk, FAULT_ROUNDS, rate)
            hello = self.program("tests/java/bytecode", "HelloWorld")
            compare("start-up, ms", hello, HELLO_RUNS, lambda results: min(result.seconds for result in results) * 1e3)

    def measure(self, sections: list[str], benchmarks: list[str]) -> bool:
        """Prints those of the sections that are its own, and returns whether every run succeeded."""
        actions: list[Callable[[], None]] = [self.speed_up, lambda: self.barriers(benchmarks), self.faults]
        actions += [self.cluster_hello, self.metadata, self.garbage, self.adaptive, self.arrays, self.encryption]
        succeeded = True
        for section, action in zip(SECTIONS, actions, strict=True):
            if section not in sections:
                continue
            try:
                action()
            except ClusterBenchError as error:
                print(f"FAILED: {error}")
                succeeded = False
            print(flush=True)
        return succeeded
