"""A kernel that crashes, hangs or floods costs only its own call, which falls back and says why."""

import time
from pathlib import Path

from harness import HANG_SECONDS
from kernel_harness import KernelTest

MODEL = r"""
#include <assert.h>
#include <ferry/model.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int32_t descend(int32_t depth) {
  volatile char frame[256] = {1};
  return descend(depth + 1) + frame[depth & 255];
}

int32_t f(FerryModel* model, int32_t x) {
  volatile int32_t zero = 0;
  switch (x) {
    case 1: *(volatile int32_t*)(intptr_t)(zero + 64) = 1; break;
    case 2: for (volatile char* byte = ferry_allocate(model, 8);; ++byte) *byte = -1;
    case 3: return descend(0);
    case 4: abort();
    case 5: exit(0);
    case 6: return 1000 / zero;
    case 7: while (!zero) ferry_spend(model, 0); break;
    case 8: pause(); break;
    case 9: while (!zero) puts("a line of a flood that never ends, and that must not reach the program's output"); break;
    case 10: fprintf(stderr, "%d\n", getpid()); while (!zero) continue; break;
    case 11: for (int step = 0; step < 40; ++step) { usleep(20000); ferry_spend(model, 1); } break;
    case 12: fprintf(stderr, "%d\n", getpid()); break;
    default: break;
  }
  return x + 1;
}
"""

RTL = """
module runaway(input clk, input start, input [31:0] x, output reg done, output reg [31:0] result);
  reg [4:0] narrow;
  reg [31:0] sum, ticks;
  reg stalled;
  always @(posedge clk) begin
    sum = 1;
    if (start && x == 1) for (narrow = 0; narrow < 32; narrow = narrow + 1) sum = sum + x[narrow];
    while (start && x == 2) $display("a line of a flood that never ends, within one cycle of the clock");
    if (start) stalled <= x == 3 || x == 4;
    if (stalled && x == 3) $display("a line of a flood that never ends, in each cycle of the clock");
    ticks <= ticks + 1;
    done <= start && x != 3 && x != 4;
    result <= x + sum;
  end
endmodule
"""

# What a test bench may do, and no synthesizable design can.
BENCH_LIKE = """
module bench_like(input clk, input start, input [31:0] x, output reg done, output reg [31:0] result);
  always @(posedge clk) begin
    if (start && x == 1) $c("*(volatile int*)64 = 1;");
    while (start && x == 2) $fdisplay(32'h8000_0001, "a line of a flood that never ends, on standard output");
    {done, result} <= {start, x + 32'd1};
  end
endmodule
"""

# Verilator keeps the table on the stack, and it is larger than that of a Java thread.
DEEP_FRAME = """
module deep_frame(input clk, input start, input [31:0] x, output reg done, output reg [31:0] result);
  function automatic [31:0] look_up(input [31:0] key);
    // verilator no_inline_task
    reg [31:0] entries[0:4194303];
    for (int i = 0; i < 4194304; i++) entries[i] = i + 1;
    look_up = entries[key[21:0]];
  endfunction
  always @(posedge clk) begin
    done <= start;
    if (start) result <= look_up(x);
  end
endmodule
"""

# It holds the last beat back, or with `forever` set it sends beats without end.
STUCK = """
module stuck(input clk, input rst, input forever_i, input [31:0] a_tdata, input a_tvalid, output a_tready,
             output b_tvalid, output b_tlast, output reg [31:0] b_tdata);
  reg full;
  assign {a_tready, b_tvalid, b_tlast} = {1'b1, full && (a_tvalid || forever_i), 1'b0};
  always @(posedge clk) if (rst) full <= 0; else if (a_tvalid) {full, b_tdata} <= {1'b1, a_tdata};
endmodule
"""


def is_running(process_id):
    try:
        return ") Z " not in Path(f"/proc/{process_id}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


class RunawayTest(KernelTest):
    def assert_contained(self, reasons):
        """Each argument in `reasons` falls back, and the call after it runs on the kernel again."""
        arguments = [x for bad in reasons for x in (bad, 100)]
        self.print_calls("return x + 1;", arguments)
        result = self.run_mapped("f=core", fallbacks=len(reasons))
        self.assertEqual(result.stdout.split(), [str(x + 1) for x in arguments])
        warnings = [line for line in result.stderr.splitlines() if "the Java body runs" in line]
        for reason in reasons.values():
            self.assertIn(reason, "\n".join(warnings))
        self.assertLess(len(result.stderr), len(reasons) * 5_000_000)


class Models(RunawayTest):
    def write_model(self, timeout_ms):
        self.write("core/model.c", MODEL)
        self.write(
            "core/kernel.toml",
            'schema = 1\nsignature = "int (int x)"\n[model]\nsources = "model.c"\nfunction = "f"\narguments = ["x"]\n'
            f"cycles = 1\ntimeout_ms = {timeout_ms}\n",
        )

    def test_a_crash(self):
        self.write_model(timeout_ms=60_000)
        wild = "crashed with SIGSEGV, as after a wild pointer or a stack overflow"
        self.assert_contained({1: wild, 2: wild, 3: wild, 4: "SIGABRT", 5: "exited with the status 0", 6: "SIGFPE"})

    def test_an_endless_loop_and_an_endless_sleep(self):
        self.write_model(timeout_ms=100)
        self.assert_contained(dict.fromkeys((7, 8), "neither returned nor touched memory for 0.1 s"))

    def test_a_flood(self):
        self.write_model(timeout_ms=60_000)
        self.assert_contained({9: "printed more than 4 MiB"})

    def test_a_model_that_keeps_hanging_is_given_up(self):
        self.write_model(timeout_ms=100)
        self.print_calls("return x + 1;", [7] * 500)
        self.assertIn("given up after 3 calls", self.run_mapped("f=core", fallbacks=500).stderr)

    def test_a_call_that_makes_progress_may_outlast_the_timeout(self):
        self.write_model(timeout_ms=500)
        self.print_calls("return x + 1;", [11])
        self.run_mapped("f=core")

    def test_the_emulator_outlives_the_thread_that_started_it(self):
        self.write_model(timeout_ms=60_000)
        self.program(
            "static int f(int x) { return x + 1; }",
            "for (int round = 0; round < 3; round++) { Thread[] all = new Thread[4]; for (int t = 0; t < 4; t++) {"
            " all[t] = new Thread(() -> { for (int x = 100; x < 300; x++) f(x); }); all[t].start(); }"
            " for (Thread thread : all) try { thread.join(); } catch (InterruptedException e) { return; } }",
        )
        self.run_mapped("f=core")

    def test_no_emulator_is_left_when_the_vm_exits(self):
        self.write_model(timeout_ms=60_000)
        self.print_calls("return x + 1;", [12, 4, 12])
        emulators = {line for line in self.run_mapped("f=core", fallbacks=1).stderr.splitlines() if line.isdigit()}
        self.assertEqual([Path("/proc", emulator).exists() for emulator in emulators], [False, False])

    def test_a_hanging_emulator_ends_when_the_vm_is_killed(self):
        self.write_model(timeout_ms=1_000_000)
        self.print_calls("return x + 1;", [10])
        process = self.start("run", "--map=Main.f=core", "Main.java")
        emulator = next(int(line) for line in process.stderr if line.strip().isdigit())
        self.assertTrue(is_running(emulator))
        process.kill()
        deadline = time.monotonic() + HANG_SECONDS
        while is_running(emulator) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(is_running(emulator))


class Designs(RunawayTest):
    def import_runaway(self, **keys):
        self.write("runaway.v", RTL)
        self.imported("runaway.v")
        self.extend_manifest(**keys)

    def test_an_endless_loop(self):
        self.import_runaway(rtl="timeout_ms = 100")
        self.assert_contained({1: "one cycle of the RTL has not ended after 0.1 s"})

    def test_endless_loops_on_several_threads_at_once(self):
        self.import_runaway(rtl="timeout_ms = 100")
        self.program(
            "static int f(int x) { return x + 1; }",
            "for (int t = 0; t < 3; t++) new Thread(() -> { f(100); f(1); f(101); }).start();",
        )
        self.run_mapped("f=core", fallbacks=3)

    def test_an_endless_loop_in_an_initial_block(self):
        self.write("never.v", "module never(input [31:0] x, output reg [31:0] y); initial while (x != 1) y = y + 2; endmodule")
        self.imported("never.v")
        self.extend_manifest(rtl="timeout_ms = 100")
        self.print_calls("return 0;", [0] * 20)
        self.assertIn("given up after 3 calls", self.run_mapped("f=core", fallbacks=20).stderr)

    def test_a_design_that_embeds_c_or_writes_files(self):
        self.write("bench_like.v", BENCH_LIKE)
        self.imported("bench_like.v")
        self.assert_contained({1: "the simulation crashed with SIGSEGV", 2: "printed more than 4 MiB"})

    def test_a_design_that_needs_a_large_stack(self):
        self.write("deep_frame.sv", DEEP_FRAME)
        self.imported("deep_frame.sv")
        self.print_calls("return x + 1;", [7, 70_000])
        self.run_mapped("f=core")

    def test_floods(self):
        self.import_runaway(rtl="timeout_ms = 60_000")
        self.assert_contained(dict.fromkeys((2, 3), "printed more than 4 MiB"))

    def test_the_waves_reach_the_cycle_that_hangs(self):
        self.import_runaway(rtl="timeout_ms = 100")
        self.print_calls("return x + 1;", [1, 0x5555])
        self.run_mapped("f=core", fallbacks=1, options=["--waves=w.vcd"])
        waves = (self.folder / "w.vcd").read_text()
        self.assertIn(f"b{20:032b} ", waves)  # `ticks`, after the cycles of the reset.
        self.assertNotIn(f"b{0x5555:032b} ", waves)

    def test_the_waves_of_a_stalled_design_stay_small_though_it_counts_on(self):
        self.import_runaway(top="cycle_budget = 2_000_000", rtl="waves_limit_mib = 1")
        self.print_calls("return x + 1;", [4])
        result = self.run_mapped("f=core", fallbacks=1, options=["--waves=w.vcd"])
        self.assertIn("after 1 MiB in which no data moved", result.stderr)
        self.assertLess((self.folder / "w.vcd").stat().st_size, 2 << 20)

    def stream_waves(self, forever, length):
        self.write("stuck.v", STUCK)
        self.write(
            "core/kernel.toml",
            'schema = 1\nsignature = "int (int[] a)"\ncycle_budget = 2_000_000\nresult = { last_beat = "b" }\n'
            f'registers = [{{ port = "forever_i", value = {forever} }}]\n'
            'streams = [{ port = "a", array = "a" }, { port = "b", ends_at_last = true }]\n'
            '[rtl]\ntop = "stuck"\nsources = "../stuck.v"\nclock = "clk"\nreset_high = "rst"\nwaves_limit_mib = 1\n',
        )
        self.program("static int f(int[] a) { return 0; }", f"f(java.util.stream.IntStream.range(0, {length}).toArray());")
        self.assertIn("no TLAST", self.run_mapped("f=core", fallbacks=1, options=["--waves=w.vcd"]).stderr)
        return (self.folder / "w.vcd").read_text()

    def test_the_waves_go_on_while_data_moves_and_show_the_stall(self):
        waves = self.stream_waves(forever=0, length=40_000)
        self.assertGreater(waves.index(f"b{39_999:032b} "), 2 << 20)
        self.assertLess(len(waves) - waves.index(f"b{39_999:032b} "), 2 << 20)

    def test_the_waves_of_a_design_that_never_stops_sending_are_bounded(self):
        self.assertLess(len(self.stream_waves(forever=1, length=4)), 17 << 20)
