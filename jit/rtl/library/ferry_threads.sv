// The threads of one lane: which are in use, and which the next iteration gets.
module ferry_threads #(
    parameter int THREADS_LOG = 5,
    parameter bit IN_TURN = 0  // Iterations get the threads in order, so that a loop can admit them in order.
) (
    input logic clock,
    input logic clear,

    output logic                   has_room,
    input  logic                   starts,
    output logic [THREADS_LOG-1:0] starting,
    input  logic                   ends,
    input  logic [THREADS_LOG-1:0] ending,
    output logic                   busy
);
  localparam int THREADS = 1 << THREADS_LOG;
  logic [THREADS-1:0] free, turn, chosen;

  assign chosen = IN_TURN ? free & turn : free & -free;
  assign has_room = (IN_TURN ? chosen : free) != 0;
  assign busy = free != '1;

  ferry_encoder #(.LOG(THREADS_LOG)) encoder (
      .one_hot(chosen),
      .number (starting)
  );

  always_ff @(posedge clock) begin
    free <= free & ~(starts ? chosen : '0) | THREADS'(ends) << ending;
    if (starts) turn <= {turn[THREADS-2:0], turn[THREADS-1]};
    if (clear) begin
      free <= '1;
      turn <= 1;
    end
  end
endmodule
