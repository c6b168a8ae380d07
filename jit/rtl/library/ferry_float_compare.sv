// Whether a < b (IF_LESS), a == b (IF_EQUAL), or either. The zeros are equal, and a NaN gives 0.
//
// Steps: 0 compares the magnitudes, 1 applies the signs.
module ferry_float_compare #(
    parameter BITS = 64, parameter [0:0] IF_LESS = 1, parameter [0:0] IF_EQUAL = 0, parameter CUTS = 1'b0) (
  input clock,
  input run,
  input [BITS-1:0] a,
  input [BITS-1:0] b,
  output result
);
  localparam F = BITS == 64 ? 52 : 23;

  wire [BITS-2:0] x = a[BITS-2:0], y = b[BITS-2:0];
  wire [1:0] same_halves, are_highest, have_fractions;
  wire a_sign, b_sign, is_smaller, a_is_lowest;
  ferry_cut #(4, CUTS[0]) order_cut (
      clock, run, {a[BITS-1], b[BITS-1], x < y, x[BITS-2:F] == 0}, {a_sign, b_sign, is_smaller, a_is_lowest});
  ferry_cut #(2, CUTS[0]) same_halves_cut (
      clock, run, {x[BITS-2:BITS/2] == y[BITS-2:BITS/2], x[BITS/2-1:0] == y[BITS/2-1:0]}, same_halves);
  ferry_cut #(2, CUTS[0]) are_highest_cut (clock, run, {&x[BITS-2:F], &y[BITS-2:F]}, are_highest);
  ferry_cut #(2, CUTS[0]) have_fractions_cut (clock, run, {x[F-1:0] != 0, y[F-1:0] != 0}, have_fractions);

  wire is_unordered = (are_highest & have_fractions) != 0;
  wire is_equal = &same_halves && (a_sign == b_sign || a_is_lowest && !have_fractions[1]);
  wire is_before = a_sign == b_sign ? is_smaller ^ a_sign : a_sign;
  assign result = !is_unordered & (is_equal ? IF_EQUAL : IF_LESS & is_before);
endmodule
