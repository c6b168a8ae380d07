// Java's cast: it rounds towards zero and saturates, and a NaN gives 0.
//
// Steps: 0 classifies, 1 shifts, 2 shifts again and saturates, 3 and 4 apply the sign.
module ferry_float_to_integer #(parameter BITS = 64, parameter INTEGER_BITS = 32, parameter CUTS = 4'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [BITS-1:0] a /* verilator public_flat_rd */,
  output [INTEGER_BITS-1:0] result
);
  /* verilator no_inline_module */
  localparam E = BITS == 64 ? 11 : 8;
  localparam F = BITS - 1 - E;
  localparam I = INTEGER_BITS;
  localparam D = $clog2(I);
  localparam [E-1:0] BIAS = 2 ** (E - 1) - 1;
  localparam [E-1:0] TOP_EXPONENT = BIAS + E'(I - 1);

  wire [E-1:0] field = a[BITS-2:F];
  wire [63:0] value = {1'b1, a[F-1:0], (63 - F)'(0)};
  wire [I-1:0] value_1, shifted_2, flipped_3;
  wire [D-1:0] distance_1;
  wire sign_2, is_small_2, is_large_2, is_nan_2, carry_3;
  ferry_cut #(I, CUTS[0]) value_1_cut (clock, run, value[63-:I], value_1);
  ferry_cut #(D, CUTS[0]) distance_1_cut (clock, run, D'(TOP_EXPONENT - field), distance_1);
  ferry_cut #(4, CUTS[1:0]) kind_cut (
      clock, run, {a[BITS-1], field < BIAS, field >= TOP_EXPONENT, &field && a[F-1:0] != 0},
      {sign_2, is_small_2, is_large_2, is_nan_2});

  wire [1:0] distance_2;
  ferry_cut #(I, CUTS[1]) shifted_2_cut (clock, run, value_1 >> {distance_1[D-1:2], 2'b0}, shifted_2);
  ferry_cut #(2, CUTS[1]) distance_2_cut (clock, run, distance_1[1:0], distance_2);

  // The complement of the largest integer is the smallest, so a saturated value takes no carry.
  wire [I-1:0] bounded = is_large_2 ? {1'b0, {(I - 1){1'b1}}} : shifted_2 >> distance_2;
  wire is_zero = is_small_2 | is_nan_2;
  ferry_cut #(I, CUTS[2]) flipped_3_cut (clock, run, (bounded ^ {I{sign_2}}) & {I{!is_zero}}, flipped_3);
  ferry_cut #(1, CUTS[2]) carry_3_cut (clock, run, sign_2 & !is_small_2 & !is_large_2, carry_3);

  ferry_wide_add #(I, CUTS[3]) negate (clock, run, flipped_3, I'(0), carry_3, result);
endmodule
