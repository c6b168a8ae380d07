#!/usr/bin/env python3
"""Measures the units of jit/rtl/library with Yosys, and updates jit/rtl/units/costs.def.

`tools/checks/measure_units.py [PATTERN]` measures the rows whose module and parameters match. Each unit is synthesised with a
register after every step. Yosys's `sta` gives only the slowest path, so this walks the netlist with the same delays.
All ways to a net pass the same number of registers, and that number is the net's step.
"""

import collections
import functools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Net = int | str
Time = tuple[int, int]  # A step, and the picoseconds into it.

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "jit/rtl/library"
TABLE = ROOT / "jit/rtl/units/costs.def"
HEADER = """\
// Written by tools/checks/measure_units.py.
// UNIT(module, parameters, LUTs, DSP blocks, {nanoseconds, flip-flops, hidden bits} of each step)
"""
REGISTER_PICOS = 303
SHIFT_REGISTER_PICOS = {"Q": 1472, "Q31": 1114}
# Without a register in between, the two halves of a DSP block add up, so neither counts for less than this.
DSP_HALF_PICOS = 1420


def with_bits(*others: str) -> list[str]:
    return [f".BITS({bits}){other}" for bits in (32, 64) for other in others or [""]]


def units() -> Iterator[tuple[str, str, int]]:
    """Each module, its parameters and its number of steps."""
    integers = [f", .INTEGER_BITS({bits})" for bits in (32, 64)]
    relations = [f", .IF_LESS({less}), .IF_EQUAL({equal})" for less, equal in ((0, 1), (1, 0), (1, 1))]
    for module, settings, float_steps, double_steps in [
        ("ferry_float_add", with_bits(), 9, 9),
        ("ferry_float_multiply", with_bits(), 12, 14),
        ("ferry_float_compare", with_bits(*relations), 2, 2),
        ("ferry_float_extreme", with_bits(", .IS_MAX(0)", ", .IS_MAX(1)"), 2, 2),
        ("ferry_float_integral", with_bits(*(f", .MODE({mode})" for mode in range(3))), 6, 6),
        ("ferry_float_from_integer", with_bits(*integers), 8, 8),
        ("ferry_float_to_integer", with_bits(*integers), 5, 5),
        ("ferry_float_widen", [""], 5, 5),
        ("ferry_float_narrow", [""], 7, 7),
        ("ferry_float_divide", with_bits(), 39, 68),
        ("ferry_float_sqrt", with_bits(), 34, 63),
        ("ferry_divide", with_bits(", .IS_REMAINDER(0)", ", .IS_REMAINDER(1)"), 70, 134),
    ]:
        for parameters in settings:
            yield module, parameters, double_steps if ".BITS(64)" in parameters else float_steps


def synthesise(module: str, parameters: str) -> tuple[Json, int]:
    """The netlist, and the picoseconds of the slowest path by `sta`."""
    settings = "".join(f" -chparam {name} {value}" for name, value in re.findall(r"\.(\w+)\((.*?)\)", parameters))
    with tempfile.TemporaryDirectory() as work:
        script = f"""read_verilog -sv -defer {" ".join(sorted(file.name for file in LIBRARY.glob("*.sv")))}
            hierarchy -top {module}{settings}; synth_xilinx -flatten -noiopad -noclkbuf; json -o {work}/netlist A:top
            read_verilog -lib -specify +/xilinx/cells_sim.v; tee -o {work}/timing sta"""
        subprocess.run(["yosys", "-qq", "-p", script.replace("\n", "; ")], cwd=LIBRARY, check=True)
        (netlist,) = json.loads(Path(work, "netlist").read_text())["modules"].values()
        return netlist, int(re.findall(r"Latest arrival time in .* is (\d+)", Path(work, "timing").read_text())[0])


@functools.cache
def arcs_of(cell_type: str) -> list[tuple[str, int, str, int, int]]:
    """The (input, its bit, output, its bit, picoseconds) of a cell without state."""
    cells = (Path(str(shutil.which("yosys"))).resolve().parents[1] / "share/yosys/xilinx/cells_sim.v").read_text()
    body = re.findall(rf"^module {cell_type} ?\(.*?^endmodule", cells, re.DOTALL | re.MULTILINE)[0]
    arcs = re.findall(r"\((\w+)(?:\[(\d)\])? *=> *(\w+)(?:\[(\d)\])?\) *= *(\d+)", body)
    return [(source, int(i or 0), sink, int(j or 0), int(picos)) for source, i, sink, j, picos in arcs]


class Walk:
    """The slowest path and the registers of each step of a netlist."""

    def __init__(self, netlist: Json) -> None:
        self.picos = collections.Counter[int]()
        self.flip_flops = collections.Counter[int]()
        self.hidden_bits = collections.Counter[int]()
        ports = netlist["ports"]
        operands = [net for name in "ab" if name in ports for net in ports[name]["bits"]]
        self.times: dict[Net, Time | None] = dict.fromkeys(operands, (0, REGISTER_PICOS))
        self.drivers: dict[Net, Json] = {}
        for cell in netlist["cells"].values():
            for pin in ("O", "CO", "Q", "Q31", "P", "PCOUT", "ACOUT", "BCOUT"):
                self.drivers |= dict.fromkeys(cell["connections"].get(pin, []), cell)
        self.end(ports["result"]["bits"], 0)

    def time_of(self, net: Net) -> Time | None:
        """The net's step and its picoseconds, or None if it does not depend on the operands."""
        if net not in self.times and net in self.drivers:
            cell = self.drivers[net]
            self.times[net] = None  # An idle pin may be tied to its own cell's output.
            visit = {"FD": self.flip_flop, "SR": self.shift_register, "DS": self.dsp}.get(cell["type"][:2], self.logic)
            visit(cell, cell["connections"])
        return self.times.setdefault(net, None)

    def end(self, nets: list[Net], setup_picos: int) -> int:
        """Ends the paths to these nets, and gives their step."""
        times = [time for net in nets if (time := self.time_of(net))]
        for step, picos in times:
            self.picos[step] = max(self.picos[step], picos + setup_picos - REGISTER_PICOS)
        return max(times, default=(-1, 0))[0]

    def logic(self, cell: Json, pins: Json) -> None:
        found = collections.defaultdict(list)
        for source, i, sink, j, picos in arcs_of(cell["type"]):
            if sink in pins and (time := self.time_of(pins[source][i])):
                found[pins[sink][j]].append((time[0], time[1] + picos))
        self.times |= {net: max(times) for net, times in found.items()}

    def flip_flop(self, _: Json, pins: Json) -> None:
        step = max(self.end(pins["D"], 0), self.end(pins["CE"], 109), self.end(pins.get("R") or pins["S"], 404))
        if step >= 0:
            self.flip_flops[step] += 1
            self.times[pins["Q"][0]] = (step + 1, REGISTER_PICOS)

    def shift_register(self, _: Json, pins: Json) -> None:
        step = self.end(pins["D"], 173)
        address = pins.get("A") or [pins[f"A{bit}"][0] for bit in range(4)]
        depths = {"Q": int("".join(reversed(address)), 2) + 1, "Q31": 32}
        self.hidden_bits.update(range(step, step + depths["Q"]))
        for pin in depths.keys() & pins.keys():
            self.times |= dict.fromkeys(pins[pin], (step + depths[pin], SHIFT_REGISTER_PICOS[pin]))

    def dsp(self, cell: Json, pins: Json) -> None:
        delays = {name: int(cell["parameters"][name + "REG"], 2) for name in "ABCMP"}
        step = 0
        for name in "AB":
            start = self.end(pins[name] + pins.get(name + "CIN", []), 324 if delays[name] else 1416)
            step = max(step, start + delays[name])
            self.times |= dict.fromkeys(pins.get(name + "COUT", []), (start + delays[name], REGISTER_PICOS))
        self.end(pins["C"] + pins.get("PCIN", []), 168 if delays["C"] else 1244)
        for half in (step, step + 1):
            self.picos[half] = max(self.picos[half], DSP_HALF_PICOS)
        time = (step + delays["M"] + delays["P"], 329 if delays["P"] else 1687)
        self.times |= dict.fromkeys(pins.get("P", []) + pins.get("PCOUT", []), time)


def count(netlist: Json, pattern: str) -> int:
    return sum(bool(re.fullmatch(pattern, cell["type"])) for cell in netlist["cells"].values())


def row_of(module: str, parameters: str, steps: int) -> str:
    netlist, _ = synthesise(module, f"{parameters} .CUTS({steps - 1}'b{'1' * (steps - 1)})")
    walk = Walk(netlist)
    costs = [f"{{{walk.picos[i] / 1000:.3g},~{walk.flip_flops[i]},~{walk.hidden_bits[i]}}}" for i in range(steps)]
    lines = textwrap.fill(", ".join(costs), 119, initial_indent=" " * 5, subsequent_indent=" " * 5).replace("~", " ")
    luts, dsp_blocks = count(netlist, "LUT.|INV|SRL.*"), count(netlist, "DSP.*")
    return f'UNIT("{module}", "{parameters}", {luts}, {dsp_blocks},\n{lines})\n'


def main() -> None:
    sys.setrecursionlimit(100_000)
    for module, parameters, steps in units():
        if re.search("".join(sys.argv[1:]), f"{module} {parameters}"):
            row = row_of(module, parameters, steps)
            print(row, end="", flush=True)
            old = re.compile(rf'^UNIT\("{module}", "{re.escape(parameters)}",.*?\}}\)\n', re.DOTALL | re.MULTILINE)
            table, replaced = old.subn(row, TABLE.read_text() if TABLE.exists() else HEADER)
            TABLE.write_text(table if replaced else table + row)


if __name__ == "__main__":
    main()
