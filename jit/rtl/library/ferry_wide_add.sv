// A carry-select adder, since a long carry chain does not fit in a fast cycle.
//
// Steps: 0 adds each part with and without a carry, 1 selects.
module ferry_wide_add #(parameter WIDTH = 64, parameter CUTS = 1'b0) (
  input clock,
  input run,
  input [WIDTH-1:0] a,
  input [WIDTH-1:0] b,
  input carry,
  output [WIDTH-1:0] sum
);
  localparam PARTS = (WIDTH + 28) / 29;
  localparam STRIDE = (WIDTH + PARTS - 1) / PARTS;

  for (genvar i = 0; i < PARTS; i = i + 1) begin : part
    localparam LOW = i * STRIDE;
    localparam SIZE = i == PARTS - 1 ? WIDTH - LOW : STRIDE;
    // A carry enters through an extra low bit, so that synthesis sees one adder and not two in a row.
    wire enters = i == 0 ? carry : 1'b1;
    wire [SIZE+1:0] extended = {1'b0, a[LOW+:SIZE], enters} + {1'b0, b[LOW+:SIZE], 1'b1};
    wire [SIZE:0] carried, chosen;
    wire [LOW+SIZE-1:0] so_far;
    ferry_cut #(SIZE + 1, CUTS[0]) carried_cut (clock, run, extended[SIZE+1:1], carried);
    if (i == 0) begin : lowest
      assign chosen = carried;
      assign so_far = chosen[SIZE-1:0];
    end else begin : higher
      wire [SIZE:0] plain;
      ferry_cut #(SIZE + 1, CUTS[0]) plain_cut (clock, run, {1'b0, a[LOW+:SIZE]} + {1'b0, b[LOW+:SIZE]}, plain);
      assign chosen = plain ^ ((plain ^ carried) & {(SIZE + 1){part[i-1].chosen[STRIDE]}});
      assign so_far = {chosen[SIZE-1:0], part[i-1].so_far};
    end
  end
  assign sum = part[PARTS-1].so_far;
endmodule
