"""The `mapping` section of tools/bench: what switching costs, and what a method pays for being mappable."""

import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence

from benchmarks.kernel_bench import HERE, print_row

ROUND_TRIPS = 200
CASES = {"process": "the process selects java", "thread": "a thread selects java", "auto": "auto chooses java"}


def median_microseconds(action: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        action()
        return 1e6 * (time.perf_counter() - began)

    return statistics.median(once() for _ in range(ROUND_TRIPS))


def time_control(executable: str, process: int, environment: dict[str, str]) -> None:
    words = ["select", "Switching.byProcess", "java"]
    with socket.socket(socket.AF_UNIX) as peer:
        peer.connect(f"{environment['XDG_RUNTIME_DIR']}/ferry/vm-{process}")

        def exchange() -> None:
            peer.sendall("\t".join(["ferry-1", *words]).encode() + b"\n")
            if (reply := peer.recv(4096)) != b"ferry-1\tok\n":
                raise RuntimeError(f"the VM answered {reply!r}")

        on_socket = median_microseconds(exchange)
    command = [executable, "ctl", str(process), *words]
    as_command = median_microseconds(lambda: subprocess.run(command, env=environment, check=True))
    print(f"vm ctl select takes {on_socket:.0f} us on its socket, and {as_command / 1e3:.1f} ms as a command\n", flush=True)


def measure(vm: Sequence[str]) -> bool:
    """Prints the section, and returns whether it ran. `vm` is the command up to `run` and its options."""
    # With so long a dispatch, auto finds Java faster.
    command = [*vm, "--platform=htx", "--trust-kernels", "--platform-set=fpga.dispatch_us=1000", "Switching.java"]
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as sockets:
        environment = {**os.environ, "XDG_RUNTIME_DIR": sockets}
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=HERE, env=environment, stdin=pipe, stdout=pipe, text=True) as process:
            assert process.stdout is not None
            words = process.stdout.readline().split()
            if not words:
                print("FAILED: Switching.java printed nothing\n", flush=True)
                return False
            nanoseconds = dict(zip(words[::2], map(float, words[1::2])))
            print_row("Mapping", "ordinary ns", "mappable ns", "ratio")
            for case, label in CASES.items():
                ordinary, mappable = nanoseconds["ordinary"], nanoseconds[case]
                print_row(label, f"{ordinary:.0f}", f"{mappable:.0f}", f"{mappable / ordinary:.3f}x")
            print(f"switching a thread's implementation takes {nanoseconds['switch'] / 1e3:.3f} us")
            time_control(vm[0], process.pid, environment)
    return True
