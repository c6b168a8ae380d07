// Moves tokens through the stages of one pipeline. A token is one thread's pass through straight code, or one
// iteration of its loop.
//
// A loop's next iteration starts INTERVAL cycles after the one before. Other threads take the cycles between. Stage
// EXIT learns whether the loop repeats; if not, the iterations that have begun since are dropped.
module ferry_sequencer #(
    parameter int THREADS_LOG = 0,
    parameter int DEPTH = 0,  // The last stage.
    parameter int INTERVAL = 0,  // 0 for straight code.
    parameter int EXIT = 0,
    parameter int SKEW = 0,  // If not 0, threads enter in turn, and at least so many cycles apart.
    parameter int THREAD_BITS = THREADS_LOG > 0 ? THREADS_LOG : 1
) (
    input logic clock,
    input logic clear,
    input logic run,

    // A thread may come from either of two places. It is `first` if it comes from the lower.
    input  logic [              1:0] arrives,
    input  logic [2*THREAD_BITS-1:0] arriving,
    input  logic                     hold,
    output logic                     is_awaited,
    input  logic                     repeats,

    // For each stage.
    output logic [                  DEPTH:0] valid,
    output logic [                  DEPTH:0] first,
    output logic [                  DEPTH:0] last,    // After EXIT.
    output logic [(DEPTH+1)*THREAD_BITS-1:0] thread,
    output logic                             leaves
);
  localparam int THREADS = 1 << THREADS_LOG;
  localparam int AGAIN = INTERVAL > 0 ? INTERVAL - 1 : 0;

  logic [THREADS-1:0] waiting, came_first, from_first, from_second, candidates, chosen;
  logic [THREAD_BITS-1:0] entering, turn;
  logic [DEPTH:0] younger, alive, ends;
  logic stops, goes_again, enters, is_paced;

  for (genvar stage = 0; stage <= DEPTH; stage++) begin : speculation
    assign younger[stage] = stage < EXIT && (EXIT - stage) % (AGAIN + 1) == 0;
  end
  assign stops = INTERVAL > 0 && valid[EXIT] && !repeats;
  assign alive = stops ? valid & ~younger : valid;
  assign ends = last | (DEPTH + 1)'(stops) << EXIT;
  assign goes_again = INTERVAL > 0 && alive[AGAIN] && !ends[AGAIN];
  assign leaves = run && valid[DEPTH] && (INTERVAL == 0 || ends[DEPTH]);

  assign from_first = THREADS'(arrives[0]) << arriving[0+:THREAD_BITS];
  assign from_second = THREADS'(arrives[1]) << arriving[THREAD_BITS+:THREAD_BITS];
  // A lone thread need not queue.
  assign candidates = THREADS == 1 ? waiting | from_first | from_second : waiting;
  assign chosen = SKEW > 0 ? candidates & THREADS'(1) << turn : candidates & -candidates;
  assign enters = run && chosen != 0 && !goes_again && !hold && is_paced;
  assign is_awaited = waiting != 0;

  ferry_encoder #(.LOG(THREADS_LOG)) encoder (
      .one_hot(chosen),
      .number (entering)
  );

  if (SKEW > 1) begin : pacing
    logic [$clog2(SKEW)-1:0] cycles_left;
    assign is_paced = cycles_left == 0;
    always_ff @(posedge clock) begin
      if (run && !is_paced) cycles_left <= cycles_left - 1'b1;
      if (enters) cycles_left <= $clog2(SKEW)'(SKEW - 1);
      if (clear) cycles_left <= '0;
    end
  end else begin : no_pacing
    assign is_paced = 1'b1;
  end

  always_ff @(posedge clock) begin
    waiting <= (waiting | from_first | from_second) & ~(enters ? chosen : '0);
    came_first <= (came_first | from_first) & ~from_second;
    if (enters) turn <= turn + 1'b1;
    if (run) begin
      valid <= (DEPTH + 1)'({alive, goes_again || enters});
      first <= (DEPTH + 1)'({first, enters && ((came_first | from_first) & ~from_second & chosen) != 0});
      last <= ends << 1;
      thread <= ((DEPTH + 1) * THREAD_BITS)'({thread, goes_again ? thread[AGAIN*THREAD_BITS+:THREAD_BITS] : entering});
    end
    if (THREADS == 1) thread <= '0;
    if (clear) {waiting, turn, valid, last} <= '0;
  end
endmodule
