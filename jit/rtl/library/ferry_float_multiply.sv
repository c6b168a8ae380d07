// a * b. A subnormal is multiplied as it stands, while its zeros are counted, and one shift then places the product.
// If both operands are subnormal the result is zero, so one count is enough.
//
// Steps: 0 classifies, 1 to M multiply, M+1 to M+5 pack.
module ferry_float_multiply #(parameter BITS = 64, parameter CUTS = 13'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [BITS-1:0] a /* verilator public_flat_rd */,
  input [BITS-1:0] b /* verilator public_flat_rd */,
  output [BITS-1:0] result
);
  /* verilator no_inline_module */
  localparam E = BITS == 64 ? 11 : 8;
  localparam F = BITS - 1 - E;
  localparam M = BITS == 64 ? 8 : 6;
  localparam D = $clog2(2 * F + 4);
  localparam X = E + 2;  // The bits of a signed exponent.
  localparam [X-1:0] BIAS = 2 ** (E - 1) - 1;

  wire [E-1:0] a_field = a[BITS-2:F], b_field = b[BITS-2:F];
  wire [F:0] a_1, b_1;
  wire [E:0] fields_1;
  wire sign_1, a_is_special_1, b_is_special_1;
  ferry_cut #(F + 1, CUTS[0]) a_1_cut (clock, run, {a_field != 0, a[F-1:0]}, a_1);
  ferry_cut #(F + 1, CUTS[0]) b_1_cut (clock, run, {b_field != 0, b[F-1:0]}, b_1);
  ferry_cut #(E + 1, CUTS[0]) fields_1_cut (clock, run, {1'b0, a_field} + {1'b0, b_field}, fields_1);
  ferry_cut #(3, CUTS[0]) kind_cut (
      clock, run, {a[BITS-1] ^ b[BITS-1], &a_field, &b_field}, {sign_1, a_is_special_1, b_is_special_1});

  wire [2*F+1:0] product;
  ferry_multiply #(F + 1, F + 1, 2 * F + 2, CUTS[M-1:1]) multiply (clock, run, a_1, b_1, product);

  // Beside the multiplier. `base` is one less than the result's exponent would be without leading zeros.
  wire [5:0] zeros_3;
  wire [F:0] unused_shifted;
  wire [X-1:0] base_2;
  wire sign_2, a_is_special_2, b_is_special_2, a_has_fraction_2, b_has_fraction_2, a_is_normal_2, b_is_normal_2;
  ferry_normalise #(F + 1, CUTS[2:1]) counter (clock, run, a_1[F] ? b_1 : a_1, (F + 1)'(0), unused_shifted, zeros_3);
  ferry_cut #(X, CUTS[1]) base_2_cut (clock, run, X'(fields_1) + (a_1[F] & b_1[F] ? ~BIAS : -BIAS), base_2);
  ferry_cut #(7, CUTS[1]) classes_cut (
      clock, run, {sign_1, a_is_special_1, b_is_special_1, a_1[F-1:0] != 0, b_1[F-1:0] != 0, a_1[F], b_1[F]},
      {sign_2, a_is_special_2, b_is_special_2, a_has_fraction_2, b_has_fraction_2, a_is_normal_2, b_is_normal_2});

  wire makes_nan = a_is_special_2 & (a_has_fraction_2 | !b_is_normal_2 & !b_has_fraction_2) |
                   b_is_special_2 & (b_has_fraction_2 | !a_is_normal_2 & !a_has_fraction_2);
  wire [X-1:0] base_3, tiny_distance_3;
  wire [E:0] next_base_3;
  wire sign, is_nan, is_infinite;
  ferry_cut #(X, CUTS[2]) base_3_cut (clock, run, base_2, base_3);
  ferry_cut #(E + 1, CUTS[2]) next_base_3_cut (clock, run, base_2[E:0] + (E + 1)'(1), next_base_3);
  ferry_cut #(X, CUTS[2]) tiny_distance_3_cut (clock, run, X'(F) - base_2, tiny_distance_3);
  ferry_cut #(3, CUTS[M:2]) outcome_cut (
      clock, run, {sign_2, makes_nan, a_is_special_2 | b_is_special_2}, {sign, is_nan, is_infinite});

  wire [X-1:0] lowered = base_3 - X'(zeros_3);
  wire [D-1:0] tiny_distance = tiny_distance_3[D-1:0] | {D{tiny_distance_3[X-1:D] != 0}};
  wire [E:0] exponent_4;
  wire [D-1:0] tiny_distance_4, normal_distance_4;
  wire is_tiny_4;
  ferry_cut #(E + 2, CUTS[3]) exponent_cut (
      clock, run, {lowered[X-1], next_base_3 - (E + 1)'(zeros_3)}, {is_tiny_4, exponent_4});
  ferry_cut #(2 * D, CUTS[3]) distances_cut (
      clock, run, {tiny_distance, D'(F) - D'(zeros_3)}, {tiny_distance_4, normal_distance_4});

  wire [E:0] exponent;
  wire [D-1:0] distance;
  wire [2*F+1:0] placed;
  ferry_cut #(E + 1 + D, CUTS[M:4]) scale_cut (
      clock, run, is_tiny_4 ? {(E + 1)'(1), tiny_distance_4} : {exponent_4, normal_distance_4}, {exponent, distance});
  ferry_cut #(2 * F + 2, CUTS[M], 1) placed_cut (clock, run, product, placed);

  ferry_float_pack #(BITS, 2 * F + 3, CUTS[M+4:M+1]) pack (
      clock, run, sign, is_nan, is_infinite, 1'b0, exponent, {placed, 1'b0}, distance, result);
endmodule
