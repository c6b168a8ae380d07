// Hands the iterations of a threaded loop to its lanes in turn, passing over those that are full.
module ferry_dispatcher #(
    parameter int LANES = 1,
    parameter int BITS  = 1
) (
    input  logic clock,
    input  logic clear,
    input  logic run,
    output logic stall,

    input  logic            forks,
    input  logic [BITS-1:0] forked,
    output logic            busy,

    input  logic [LANES-1:0] has_room,
    output logic [LANES-1:0] starts,
    output logic [ BITS-1:0] arguments
);
  logic [LANES-1:0] turn;

  assign starts = busy ? turn & has_room : '0;
  assign stall  = busy && starts == 0;

  always_ff @(posedge clock) begin
    if (busy) turn <= turn[LANES-1] ? LANES'(1) : turn << 1;
    if (starts != 0) busy <= 1'b0;
    if (run) begin
      busy <= forks;
      arguments <= forked;
    end
    if (clear) begin
      busy <= 1'b0;
      turn <= 1;
    end
  end
endmodule
