// The ap_ctrl_hs handshake of a generated kernel, and its barriers.
//
// At a barrier the main engine waits until all threads have ended and all writes have arrived. A fault halts every
// engine, and ends the call as soon as the bus is quiet.
module ferry_call #(
    parameter int QUIET_CYCLES = 4  // How long it takes for all lanes to report.
) (
    input logic clock,
    input logic reset,

    input  logic ap_start,
    output logic ap_ready,
    output logic ap_idle,
    output logic ap_done,

    output logic clear,   // The cycle before the main engine starts.
    output logic starts,
    input  logic ends,
    input  logic has_fault,
    output logic halted,

    input  logic awaits_barrier,
    input  logic has_threads,
    input  logic quiet,
    output logic flush,
    output logic passes_barrier
);
  logic [$clog2(QUIET_CYCLES+1)-1:0] quiet_cycles;
  logic is_settled, finishes;

  assign ap_ready = ap_start && ap_idle;
  assign clear = ap_ready || reset;
  assign is_settled = 32'(quiet_cycles) == QUIET_CYCLES;
  assign finishes = !ap_idle && (ends || (halted && is_settled));

  always_ff @(posedge clock) begin
    starts <= ap_ready;
    halted <= halted || has_fault;
    flush <= halted || (awaits_barrier && !has_threads);
    quiet_cycles <= flush && quiet && (halted || !has_threads) && !is_settled ? quiet_cycles + 1'b1 : '0;
    passes_barrier <= is_settled && !halted && awaits_barrier;
    ap_done <= finishes;
    ap_idle <= (ap_idle && !ap_start) || finishes;
    if (clear) {halted, flush, quiet_cycles, passes_barrier} <= '0;
    if (reset) {starts, ap_done, ap_idle} <= 3'b001;
  end
endmodule
