// Math.min or Math.max: -0 is less than 0, and a NaN wins.
//
// Steps: 0 compares the magnitudes, 1 selects.
module ferry_float_extreme #(parameter BITS = 64, parameter [0:0] IS_MAX = 0, parameter CUTS = 1'b0) (
  input clock,
  input run,
  input [BITS-1:0] a,
  input [BITS-1:0] b,
  output [BITS-1:0] result
);
  localparam F = BITS == 64 ? 52 : 23;

  wire [BITS-2:0] x = a[BITS-2:0], y = b[BITS-2:0];
  wire [BITS-1:0] a_1, b_1;
  wire is_smaller, a_is_nan, b_is_nan;
  ferry_cut #(BITS, CUTS[0]) a_1_cut (clock, run, a, a_1);
  ferry_cut #(BITS, CUTS[0]) b_1_cut (clock, run, b, b_1);
  ferry_cut #(3, CUTS[0]) order_cut (
      clock, run, {x < y, &x[BITS-2:F] && x[F-1:0] != 0, &y[BITS-2:F] && y[F-1:0] != 0},
      {is_smaller, a_is_nan, b_is_nan});

  wire is_before = a_1[BITS-1] == b_1[BITS-1] ? is_smaller ^ a_1[BITS-1] : a_1[BITS-1];
  assign result = a_is_nan || !b_is_nan && is_before != IS_MAX ? a_1 : b_1;
endmodule
