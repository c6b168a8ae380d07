// Shifts up to 64 bits left until the top one is set, or until a set bit of `stop` would be at the top.
//
// Steps: 0 finds groups of 16 zeros, 1 shifts those out and counts the rest, 2 shifts again. `count` is ready in
// step 2, and is arbitrary if both inputs are zero.
module ferry_normalise #(parameter WIDTH = 64, parameter CUTS = 2'b0) (
  input clock,
  input run,
  input [WIDTH-1:0] value,
  input [WIDTH-1:0] stop,
  output [WIDTH-1:0] shifted,
  output [5:0] count
);
  localparam [63:0] TOPS = {16{4'b1000}};

  wire [WIDTH-1:0] either = value | stop;
  wire [63:0] marked = 64'(either) << (64 - WIDTH);
  // Each nibble becomes {whether it has a set bit, its two-bit count of leading zeros, 0}.
  wire [63:0] pairs = marked | marked << 1;
  wire [63:0] summary = (pairs | pairs << 2) & TOPS | (~pairs & TOPS) >> 1 |
                        (~marked & (marked << 1 | ~(marked << 2)) & TOPS) >> 2;
  wire [2:0] empty = {marked[63:48] == 0, WIDTH > 32 && marked[47:32] == 0, WIDTH > 48 && marked[31:16] == 0};
  wire [63:0] summary_1;
  wire [WIDTH-1:0] value_1;
  wire [2:0] empty_1;
  ferry_cut #(64, CUTS[0]) summary_1_cut (clock, run, summary, summary_1);
  ferry_cut #(WIDTH, CUTS[0]) value_1_cut (clock, run, value, value_1);
  ferry_cut #(3, CUTS[0]) empty_1_cut (clock, run, empty, empty_1);

  wire [1:0] groups_1 = {empty_1[2] & empty_1[1], empty_1[2] & (!empty_1[1] | empty_1[0])};
  wire [63:0] top = summary_1 << {groups_1, 4'b0};
  wire [3:0] rest = top[63] ? {2'd0, top[62:61]} : top[59] ? {2'd1, top[58:57]} :
                    top[55] ? {2'd2, top[54:53]} : {2'd3, top[50:49]};
  wire [WIDTH-1:0] value_2;
  ferry_cut #(WIDTH, CUTS[1]) value_2_cut (clock, run, value_1 << {groups_1, 4'b0}, value_2);
  ferry_cut #(6, CUTS[1]) count_cut (clock, run, {groups_1, rest}, count);

  assign shifted = value_2 << count[3:0];
endmodule
