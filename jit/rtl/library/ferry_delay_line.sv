// Delays a value by three or more running cycles. It is a ring, so that a long one is no more work to simulate.
module ferry_delay_line #(
    parameter int BITS   = 32,
    parameter int CYCLES = 3
) (
    input  logic            clock,
    input  logic            run,
    input  logic [    15:0] tick,   // Counts the running cycles, from any start.
    input  logic [BITS-1:0] early,
    output logic [BITS-1:0] late
);
  localparam int LOG = $clog2(CYCLES);
  (* ram_style = "distributed" *) logic [BITS-1:0] ring[1 << LOG];

  // The write blocks, so that a simulator need not keep a copy. The read comes before it.
  always @(posedge clock) begin
    if (run) begin
      late <= ring[LOG'(tick)-LOG'(CYCLES-1)];
      /* verilator lint_off BLKSEQ */
      ring[LOG'(tick)] = early;
      /* verilator lint_on BLKSEQ */
    end
  end
endmodule
