"""All that Ferry asks of Verilator and Yosys. To check other versions of them, put those first on PATH."""

import os
import shlex
import shutil

from harness import ROOT
from kernel_harness import KernelTest

# Its ports are not in the order of their names or widths, and it needs a file of each kind that Verilator looks for.
TOP = """
`include "the step.vh"
module top(input clk, input [31:0] minuend, input [7:0] less, output reg [31:0] result);
  wire [31:0] raised;
  raise inner(minuend + `STEP, raised);
  always @(posedge clk) result <= raised - {24'b0, less};
endmodule
"""
RAISE = "module raise(input [31:0] x, output [31:0] y); assign y = x + {}; endmodule\n"

# A FIFO as HLS tools write it, which older versions of Verilator take only if they unroll its loop.
SHIFTER = """
module shifter(input clk, input [31:0] x, output [31:0] result);
  reg [31:0] taps[0:79];
  integer i;
  always @(posedge clk) begin
    for (i = 0; i < 79; i = i + 1) taps[i + 1] <= taps[i];
    taps[0] <= x + 1;
  end
  assign result = taps[79];
endmodule
"""


class Tools(KernelTest):
    def write_design(self, step=1, raised_by=10, top=TOP):
        self.write("my rtl/top.v", top)
        self.write("my rtl/the step.vh", f"`define STEP {step}\n")
        self.write("my rtl/raise.v", RAISE.format(raised_by))
        self.program(f"static int f(int a, int b) {{ return a + {step + raised_by} - b; }}", "f(500, 7);")

    def import_design(self):
        self.write_design()
        return self.imported("my rtl/top.v", "--method", "Main.f")

    def test_import_build_and_synth(self):
        manifest = self.import_design()
        self.assertEqual(manifest["rtl"]["top"], "top")
        self.assertEqual([(r["port"], r["value"]) for r in manifest["registers"]], [("minuend", "a"), ("less", "b")])
        self.vm("kernel", "build", "core")
        self.assertEqual(self.vm("kernel", "build", "core").stderr, "")
        self.run_mapped("f=core")
        self.write("my rtl/top.v", TOP.replace('`include "the step.vh"', "`define STEP 1"))
        report = self.vm("kernel", "synth", "core", "--family", "ice40").stdout
        self.assertRegex(report, r"flip-flops +32 ")
        self.assertRegex(report, r"LUTs +[1-9]")

    def test_an_edit_of_any_file_is_built(self):
        self.import_design()
        for edit in ({}, {"step": 2}, {"raised_by": 30}, {"step": 1000, "top": TOP.replace("`STEP", "1000")}):
            with self.subTest(edit):
                self.write_design(**edit)
                self.run_mapped("f=core")

    def test_registers_are_read_from_the_sources(self):
        manifest = self.imported(ROOT / "tests/kernels/slave-arrays/weigh.sv")
        self.assertEqual(manifest["signature"], "void (short[] in, int[] weights, long[] out)")
        self.assertEqual([register["offset"] for register in manifest["registers"]], [0x10])

    def test_a_missing_module_is_named_with_its_place(self):
        self.write("top.v", "module top(output y);\n absent inner(y); endmodule")
        self.assert_refused(1, ["kernel", "import", "core", "top.v"], "module absent (at top.v:2:2)")

    def test_a_long_shift_register_in_a_loop(self):
        self.write("shifter.v", SHIFTER)
        self.print_calls("return x + 1;", [1, 50])
        self.imported("shifter.v")
        self.run_mapped("f=core")

    def test_another_version_of_the_compiler_or_of_verilator_builds_anew(self):
        self.import_design()
        self.vm("kernel", "build", "core")
        for tool in ("verilator", "c++"):
            with self.subTest(tool):
                # It only claims another version, and ends the build as soon as it is asked to take part.
                real = shlex.quote(shutil.which(tool))
                script = f'#!/bin/sh\n[ "$1" = --version ] && exec echo "$({real} --version | head -n 1) patched"\n'
                self.write(f"{tool}/{tool}", script + "echo asked to build; exit 1\n").chmod(0o755)
                self.environment["PATH"] = f"{self.folder / tool}:{os.environ['PATH']}"
                self.assert_refused(1, ["kernel", "build", "core"], "asked to build")

    def test_a_kernel_builds_without_a_writable_home(self):
        self.write("core/model.c", "int f(void* model, int x) { return x + 1; }")
        self.write(
            "core/kernel.toml",
            'schema = 1\nsignature = "int (int x)"\n'
            'model = { sources = "model.c", function = "f", arguments = ["x"], cycles = 1 }\n',
        )
        (self.folder / "tmp").mkdir()
        del self.environment["XDG_CACHE_HOME"]
        self.environment.update(HOME=str(self.write("a file", "")), TMPDIR=str(self.folder / "tmp"))
        self.assertEqual(self.vm("kernel", "build", "core").stdout, "core:model is ready\n")
        self.assertEqual(len(list((self.folder / "tmp").rglob("kernel.so"))), 1)
