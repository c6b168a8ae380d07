"""The `report` section of tools/bench: how large the report of a million events is, and how soon it is on screen."""

import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.kernel_bench import print_row
from benchmarks.report_browser import Browser, BrowserError

EVENTS = 1_000_000
FEW_EVENTS = 1_000
NODES = 8
OPENINGS = 3
TARGETS = "under 10 MB, and open in under 3 s"


def made_up_events(is_filtered: bool) -> Iterator[dict[str, Any]]:
    """Without end. They fill every chart on every node, which no one real run does."""
    chance = random.Random(9)
    micros = 0.0
    serial = 0

    def event(topic: str, name: str, node: int, duration: float, /, **fields: object) -> dict[str, Any]:
        return {"name": name, "cat": topic, "ts": micros, "ph": "X", "dur": duration, "pid": node, "args": fields}

    while True:
        micros += chance.randrange(1, 400)
        serial += 1
        node, peer = chance.sample(range(NODES), 2)
        number = chance.randrange(500)
        unit = {"class": f"org.example.simulation.Cell{number % 40}", "object": f"{number % NODES}:{number}", "bytes": 64}
        used = chance.randrange(1 << 26)
        yield event("protocol", "read-fault", node, chance.randrange(20, 200), **unit)
        yield event("protocol", "transfer", peer, 0, to=node, version=serial, **unit)
        if is_filtered:
            about = {"serial": serial, "kind": "ReadReply", "role": "copy", "version": serial, **unit}
            yield event("protocol", "message", peer, 0, to=node, **about)
            micros += 15
            yield event("protocol", "arrival", node, 0, **about, **{"from": peer})
        else:
            yield event("protocol", "send", peer, 0, message="ReadReply", to=node, bytes=90, parts=1)
        pause = chance.randrange(50, 300)
        yield event("gc", "young-collection", node, pause, cause="allocation", before_bytes=used, after_bytes=used // 4)
        yield event("jit", "compiled", node, 90, method=f"step{number}", **{"class": unit["class"]})
        slot = {"device": "fpga0", "slot": number % 2, "modelled_us": 40, "modelled_end_us": micros + 40}
        yield event("hw", "call", node, 60, on="fpga", kernel=f"kernel{number % 3}", method="step", **slot)


def write_trace(path: Path, count: int, is_filtered: bool) -> None:
    with path.open("w") as file:
        file.write('{"otherData":{"producer":"ferry","format_version":1},"traceEvents":[')
        for index, event in zip(range(count), made_up_events(is_filtered)):
            file.write((",\n" if index else "\n") + json.dumps(event))
        file.write("\n]}\n")


def measure(vm: Path) -> bool:
    """Prints the section, and returns whether it ran. The peer is the same page with a thousand events."""
    print_row("Report", "trace MB", "making s", "page MB", "opening s", "/ 1,000's")
    try:
        with tempfile.TemporaryDirectory(prefix="ferry-bench-") as folder, Browser() as browser:
            trace, page = Path(folder, "trace.json"), Path(folder, "report.html")
            openings = []
            for count, is_filtered in ((FEW_EVENTS, True), (EVENTS, False), (EVENTS, True)):
                write_trace(trace, count, is_filtered)
                began = time.perf_counter()
                subprocess.run([vm, "report", "-o", page, trace], check=True, capture_output=True)
                making = time.perf_counter() - began
                openings.append(statistics.median(browser.open(page) for _ in range(OPENINGS)))
                if complaints := browser.complaints():
                    raise BrowserError(complaints[0])
                cells = [trace.stat().st_size / 1e6, making, page.stat().st_size / 1e6, openings[-1]]
                label = f"{count:,} events" + ", filtered" * is_filtered
                print_row(label, *(f"{cell:.2f}" for cell in cells), f"{openings[-1] / openings[0]:.2f}x")
    except (BrowserError, subprocess.CalledProcessError) as error:
        print(f"FAILED: {error}\n", flush=True)
        return False
    print(f"The targets for a million events: {TARGETS}\n", flush=True)
    return True
