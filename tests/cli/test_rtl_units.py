"""The arithmetic units of generated hardware give Java's bits. FERRY_UNIT_OPERANDS sets how many operands each gets."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "jit/rtl/library"
BENCH = ROOT / "tests/cli/rtl_units"
OPERANDS = int(os.environ.get("FERRY_UNIT_OPERANDS", "30000"))
SEED = os.environ.get("FERRY_UNIT_SEED", "1")
COMPILE = ["c++", "-std=c++20", "-O1" if OPERANDS > 200_000 else "-O0", f"-I{ROOT}"]


def files_used_by(module):
    used = re.findall(r"^ +(ferry_\w+) #", (LIBRARY / f"{module}.sv").read_text(), re.MULTILINE)
    return {f"{module}.sv"}.union(*map(files_used_by, set(used)))


class Units(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ferry-units-")))
        sources = sorted((ROOT / "jit/rtl/units").glob("*.cpp"))
        self.planner = [f"{source.stem}.o" for source in sources]
        self.tool(*COMPILE, "-c", *sources)
        self.tool(*COMPILE, BENCH / "write_top.cpp", *self.planner, "-lfmt", "-o", "write_top")
        self.top = self.tool("./write_top")

    def tool(self, *command):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise AssertionError(f"{command[0]} has failed\n{result.stdout[:8000]}{result.stderr[:8000]}")
        return result.stdout

    def test_a_plan_names_the_files_that_its_unit_uses(self):
        plans = set(re.findall(r"// (ferry_\w+): (.*)", self.top))
        arithmetic = {path.name for pattern in ("*float*", "*multiply*", "*divide*") for path in LIBRARY.glob(pattern)}
        self.assertLessEqual(arithmetic, {name for _, files in plans for name in files.split()})
        for module, files in plans:
            self.assertEqual(set(files.split()), files_used_by(module), module)

    def test_every_unit_agrees_with_the_host(self):
        (self.folder / "top.sv").write_text(self.top)
        # Any warning fails this.
        self.tool("verilator", "--cc", "--x-initial", "unique", "--Mdir", ".", "-y", LIBRARY, "top.sv")
        include = Path(self.tool("verilator", "--getenv", "VERILATOR_ROOT").strip()) / "include"
        sources = [*self.folder.glob("Vtop*.cpp"), include / "verilated.cpp", include / "verilated_threads.cpp"]
        self.folder.joinpath("all.cpp").write_text("".join(f'#include "{file}"\n' for file in sources))
        headers = ["-I.", f"-I{include}", f"-I{include}/vltstd"]
        self.tool(*COMPILE, *headers, "all.cpp", BENCH / "bench.cc", *self.planner, "-lfmt", "-pthread", "-o", "bench")
        self.assertRegex(self.tool("./bench", SEED, str(OPERANDS)), r"^(\d+) of \1 units are right\n$")
