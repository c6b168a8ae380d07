"""The section of tools/bench that varies the number of threads, the old heap and the size of a method."""

import re
import statistics
import subprocess
import tempfile
from pathlib import Path

OLD_MEGABYTES = [100, 1000]
# A statement of the generated method takes about 30 bytes.
STATEMENT_COUNTS = [200, 2000]


def print_row(label: str, *cells: str) -> None:
    print(f"{label:<26}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=True)


def allocating_threads(launchers: dict[str, list[str]], classes: Path) -> None:
    """Each thread does the same work, so two in the time of one are twice as fast."""
    print_row("Allocating threads", "one ms", "two ms", "speed-up")
    for name, launcher in launchers.items():
        outputs = [run([*launcher, "-cp", str(classes), "Allocators", count]).stdout for count in "12"]
        one, two = (int(output.split()[1]) / 1e6 for output in outputs)
        print_row(name, f"{one:.0f}", f"{two:.0f}", f"{2 * one / two:.2f}x")
    print()


def young_pauses(vm: list[str], classes: Path) -> None:
    print_row("Young pause", *(f"{size} MB, ms" for size in OLD_MEGABYTES), "ratio")
    medians = []
    for size in OLD_MEGABYTES:
        trace = run([*vm, "-Xmx3g", "--trace=gc", "-cp", str(classes), "OldHeap", str(size)]).stderr
        pauses = re.findall(r"young-collection .* took=([\d.]+)ms", trace.split("cause=System.gc")[1])
        medians.append(statistics.median(map(float, pauses)))
    print_row("median", *(f"{median:.3f}" for median in medians), f"{medians[1] / medians[0]:.2f}x")
    print()


def long_method(statements: int) -> str:
    """A method in which every statement runs, with branches, array accesses, calls and allocations."""
    shapes = [
        "if ((a & {0}) > b) b += v[{1}]; else c ^= a * {0}L;",
        "v[a + {0} & 63] += b; a = a * 31 + v[{1}] & 0xffff;",
        "c += mix(a, b) + {0}; b = (b + v[{1}] + (int) c) & 255;",
        "if (a % 3 == 0) kept = new int[] {{a, {0}}}; a += v[{1}] & 7;",
    ]
    body = "\n".join(shapes[index % len(shapes)].format(200 + index, index % 61) for index in range(statements))
    return f"""public class LongMethod {{
  static Object kept;
  static int mix(int a, int b) {{ return a * 7 ^ b; }}
  static long work(int[] v, int a) {{ int b = 1; long c = 0; {body} return a + b + c; }}
  public static void main(String[] args) {{
    int[] v = new int[64];
    long total = 0;
    for (int i = 0; i < 20_000; i++) total += work(v, i);
    System.out.println(total);
  }}
}}"""


def long_methods(vm: list[str], java: list[str]) -> bool:
    """The slowest compilation of the method in each tier."""
    print_row("Long method", "class KB", "tier", "compile ms", "code KB")
    for statements in STATEMENT_COUNTS:
        with tempfile.TemporaryDirectory(prefix="ferry-bench-") as scratch:
            source = Path(scratch, "LongMethod.java")
            source.write_text(long_method(statements))
            run([java[0] + "c", str(source)])
            program = ["-cp", scratch, "LongMethod"]
            result = run([*vm, "--jit=blocking", "--trace=jit", *program])
            if result.stdout != run(java + program).stdout:
                print("FAILED: its output differs from java's")
                return False
            size = f"{source.with_suffix('.class').stat().st_size / 1024:.0f}"
        for tier in ("quick", "optimized"):
            events = re.findall(rf"method=LongMethod.work (.*) tier={tier} took=([\d.]+)ms", result.stderr)
            details, millis = max(events, key=lambda event: float(event[1]))
            code = re.search(r"code_bytes=(\d+)", details)
            cells = [f"{float(millis):.0f}", f"{int(code[1]) / 1024:.0f}" if code else "refused"]
            print_row(f"{statements} statements", size, tier, *cells)
    print()
    return True


def measure(vm: list[str], java: list[str], classes: Path) -> bool:
    allocating_threads({"java": java, "vm": vm}, classes)
    young_pauses(vm, classes)
    return long_methods(vm, java)
