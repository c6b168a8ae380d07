// Shifts a significand right, rounds and packs it. This is how a result becomes subnormal.
//
// After the shift, bit 0 is the half, bit F+1 is worth `exponent`, and at most one bit above that is set.
// Steps: 0 shifts by bytes, 1 shifts by bits, 2 drops a bit if the top one is set, 3 and 4 round.
module ferry_float_pack #(parameter BITS = 64, parameter WIDTH = 55, parameter CUTS = 4'b0,
    parameter E = BITS == 64 ? 11 : 8, parameter F = BITS - 1 - E, parameter D = $clog2(WIDTH + 1)) (
  input clock,
  input run,
  input sign,
  input is_nan,
  input is_infinite,
  input is_inexact,
  input [E:0] exponent,  // At least 1.
  input [WIDTH-1:0] value,
  input [D-1:0] distance,
  output [BITS-1:0] result
);
  localparam PADDED = 2 ** D + F + 2;
  localparam FOLDED = WIDTH > 64 ? 64 : WIDTH;
  localparam [E:0] LARGEST = 2 ** E - 2;

  wire [PADDED-1:0] padded = PADDED'(value);
  wire [FOLDED-1:0] lost;
  if (WIDTH > 64) begin : two_words
    wire [63:0] below = ~({64{1'b1}} << distance[5:0]);
    wire [63:0] is_far = {64{distance[6]}};
    assign lost = padded[63:0] & (below | is_far) | padded[127:64] & below & is_far;
  end else begin : one_word
    assign lost = value & ~({WIDTH{1'b1}} << distance);
  end
  wire [F+9:0] window_1;
  wire [63:0] lost_1;
  wire [2:0] distance_1;
  wire [E:0] exponent_1;
  wire is_inexact_1;
  ferry_cut #(F + 10, CUTS[0]) window_1_cut (
      clock, run, padded[$clog2(PADDED)'({distance[D-1:3], 3'b0})+:F+10], window_1);
  ferry_cut #(64, CUTS[0]) lost_1_cut (clock, run, 64'(lost), lost_1);
  ferry_cut #(E + 5, CUTS[0]) scale_cut (
      clock, run, {distance[2:0], exponent, is_inexact}, {distance_1, exponent_1, is_inexact_1});

  wire [F+9:0] shifted = window_1 >> distance_1;
  wire [F+2:0] value_2;
  wire [E-1:0] exponent_2, next_exponent_2;
  wire [3:0] losses_2;
  wire sign_2, is_nan_2, is_infinite_2, is_largest_2, is_beyond_2;
  ferry_cut #(F + 3, CUTS[1]) value_2_cut (clock, run, shifted[F+2:0], value_2);
  ferry_cut #(2 * E, CUTS[1]) exponents_cut (
      clock, run, {exponent_1[E-1:0], exponent_1[E-1:0] + E'(1)}, {exponent_2, next_exponent_2});
  ferry_cut #(4, CUTS[1]) losses_2_cut (
      clock, run, {is_inexact_1 || |lost_1[63:48], |lost_1[47:32], |lost_1[31:16], |lost_1[15:0]}, losses_2);
  ferry_cut #(2, CUTS[1]) range_cut (
      clock, run, {exponent_1 == LARGEST, exponent_1[E] || &exponent_1[E-1:0]}, {is_largest_2, is_beyond_2});
  ferry_cut #(3, CUTS[1:0]) kind_cut (clock, run, {sign, is_nan, is_infinite}, {sign_2, is_nan_2, is_infinite_2});

  wire is_long = value_2[F+2];
  wire [F+2:0] significand = (is_long ? value_2 : value_2 << 1) | (F + 3)'(losses_2 != 0);
  wire [F+2:0] significand_3;
  wire [E-1:0] exponent_3;
  wire sign_3, is_nan_3, is_infinite_3;
  ferry_cut #(F + 3, CUTS[2]) significand_3_cut (clock, run, significand, significand_3);
  ferry_cut #(E, CUTS[2]) exponent_3_cut (clock, run, is_long ? next_exponent_2 : exponent_2, exponent_3);
  ferry_cut #(3, CUTS[2]) outcome_cut (
      clock, run, {sign_2, is_nan_2, is_infinite_2 | is_beyond_2 | is_largest_2 & is_long},
      {sign_3, is_nan_3, is_infinite_3});

  ferry_float_round #(BITS, CUTS[3]) round (
      clock, run, sign_3, is_nan_3, is_infinite_3, exponent_3, significand_3, result);
endmodule
