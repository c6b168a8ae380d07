// Hands the iterations of a threaded loop to its lanes in turn, passing over those that are full.
module ferry_dispatcher #(
    parameter int LANES = 1,
    parameter int BITS = 1,
    parameter int CHUNK = 1   // So many iterations in a row go to one lane.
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
  logic [7:0] given;
  logic moves_on;

  assign starts = busy ? turn & has_room : '0;
  assign stall  = busy && starts == 0;
  assign moves_on = stall || (busy && 32'(given) == CHUNK - 1);

  always_ff @(posedge clock) begin
    if (busy) given <= moves_on ? '0 : given + 1'b1;
    if (moves_on) turn <= turn[LANES-1] ? LANES'(1) : turn << 1;
    if (starts != 0) busy <= 1'b0;
    if (run) begin
      busy <= forks;
      arguments <= forked;
    end
    if (clear) begin
      busy <= 1'b0;
      turn <= 1;
      given <= '0;
    end
  end
endmodule
