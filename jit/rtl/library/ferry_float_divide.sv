// a / b, by one SRT digit in each step.
//
// Steps: 0 to 3 unpack, 4 to L-1 find digits, L and L+1 find the remainder's sign, L+2 and L+3 make the digits binary,
// L+4 to L+8 pack.
module ferry_float_divide #(parameter BITS = 64, parameter CUTS = 67'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [BITS-1:0] a /* verilator public_flat_rd */,
  input [BITS-1:0] b /* verilator public_flat_rd */,
  output [BITS-1:0] result
);
  /* verilator no_inline_module */
  localparam E = BITS == 64 ? 11 : 8;
  localparam F = BITS - 1 - E;
  localparam N = F + 3;  // Digits.
  localparam L = N + 4;
  localparam R = F + 4;  // The bits of the remainder.
  localparam D = $clog2(N + 1);
  localparam X = E + 2;  // The bits of a signed exponent.
  localparam [X-1:0] BIAS = 2 ** (E - 1) - 1;

  wire a_sign, a_is_nan, a_is_infinite, a_is_zero, b_sign, b_is_nan, b_is_infinite, b_is_zero;
  wire [X-1:0] a_exponent, b_exponent;
  wire [F:0] a_value, b_value;
  ferry_float_unpack #(BITS, CUTS[2:0]) unpack_a (
      clock, run, a, a_sign, a_is_nan, a_is_infinite, a_is_zero, a_exponent, a_value);
  ferry_float_unpack #(BITS, CUTS[2:0]) unpack_b (
      clock, run, b, b_sign, b_is_nan, b_is_infinite, b_is_zero, b_exponent, b_value);
  wire makes_nan = a_is_nan | b_is_nan | a_is_zero & b_is_zero | a_is_infinite & b_is_infinite;
  wire [X-1:0] a_exponent_4, b_exponent_4;
  wire [2:0] kind_7;
  wire is_zero_7;
  ferry_cut #(2 * X, CUTS[3]) exponents_cut (clock, run, {a_exponent, b_exponent}, {a_exponent_4, b_exponent_4});
  ferry_cut #(4, CUTS[6:3]) kind_cut (
      clock, run, {a_sign ^ b_sign, makes_nan, a_is_infinite | b_is_zero, a_is_zero | b_is_infinite},
      {kind_7, is_zero_7});

  // Beside the digits. A zero is a quotient that is shifted all the way out.
  wire [X-1:0] difference_5, exponent_7, shortfall_7;
  ferry_cut #(X, CUTS[4]) difference_5_cut (clock, run, a_exponent_4 - b_exponent_4, difference_5);
  ferry_cut #(2 * X, CUTS[6:5]) range_cut (
      clock, run, {difference_5 + (BIAS - X'(1)), X'(2) - BIAS - difference_5}, {exponent_7, shortfall_7});
  wire is_tiny = !shortfall_7[X-1] | is_zero_7;
  wire [D-1:0] tiny_distance = shortfall_7[D-1:0] | {D{is_zero_7 || shortfall_7[X-1:D] != 0}};
  wire [E:0] exponent;
  wire [D-1:0] distance;
  wire sign, is_nan, is_infinite;
  ferry_cut #(E + D + 4, CUTS[L+3:7]) scale_cut (
      clock, run, {kind_7, is_tiny ? {(E + 1)'(1), tiny_distance} : {exponent_7[E:0], D'(0)}},
      {sign, is_nan, is_infinite, exponent, distance});

  // Invariant: the remainder is at least -2 * divisor, and less than 2 * divisor.
  for (genvar i = 0; i <= N; i = i + 1) begin : after
    wire [R-1:0] sum, carry;
    wire [F:0] divisor;
    wire [N-1:0] pluses, minuses;
    if (i == 0) begin : start
      ferry_cut #(R, CUTS[3]) sum_cut (clock, run, R'(a_value), sum);
      ferry_cut #(F + 1, CUTS[3]) divisor_cut (clock, run, b_value, divisor);
      assign carry = 0;
      assign pluses = 0;
      assign minuses = 0;
    end else begin : step
      wire is_plus, is_minus;
      wire [R-1:0] next_sum, next_carry;
      wire [R-1:0] term = R'(after[i-1].divisor);
      ferry_digit #(R) digit (after[i-1].sum, after[i-1].carry, term, term, is_plus, is_minus, next_sum, next_carry);
      ferry_cut #(R, CUTS[i+3]) sum_cut (clock, run, next_sum, sum);
      ferry_cut #(R, CUTS[i+3]) carry_cut (clock, run, next_carry, carry);
      ferry_cut #(F + 1, CUTS[i+3]) divisor_cut (clock, run, after[i-1].divisor, divisor);
      ferry_cut #(N, CUTS[i+3]) pluses_cut (clock, run, {after[i-1].pluses[N-2:0], is_plus}, pluses);
      ferry_cut #(N, CUTS[i+3]) minuses_cut (clock, run, {after[i-1].minuses[N-2:0], is_minus}, minuses);
    end
  end

  // The quotient is exact if the remainder is 0 or -2 * divisor. x + y is 0 just if x ^ y equals (x | y) << 1.
  wire [R-1:0] x = after[N].sum, y = after[N].carry, z = R'({after[N].divisor, 1'b0});
  wire [R-1:0] restored_x = x ^ y ^ z, restored_y = (x & y | (x | y) & z) << 1;
  wire [R-1:0] remainder, residue, restored_residue;
  ferry_wide_add #(R, CUTS[L]) resolve (clock, run, x, y, 1'b0, remainder);
  ferry_cut #(R, CUTS[L]) residue_cut (clock, run, x ^ y ^ (x | y) << 1, residue);
  ferry_cut #(R, CUTS[L]) restored_residue_cut (
      clock, run, restored_x ^ restored_y ^ (restored_x | restored_y) << 1, restored_residue);

  wire [N-1:0] pluses, not_minuses, difference, quotient;
  wire is_enough, is_inexact;
  ferry_cut #(N, CUTS[L+1:L]) pluses_cut (clock, run, after[N].pluses, pluses);
  ferry_cut #(N, CUTS[L+1:L]) not_minuses_cut (clock, run, ~after[N].minuses, not_minuses);
  ferry_cut #(1, CUTS[L+1]) is_enough_cut (clock, run, !remainder[R-1], is_enough);
  ferry_cut #(1, CUTS[L+3:L+1]) is_inexact_cut (clock, run, residue != 0 && restored_residue != 0, is_inexact);
  ferry_wide_add #(N, CUTS[L+2]) convert (clock, run, pluses, not_minuses, is_enough, difference);
  ferry_cut #(N, CUTS[L+3]) quotient_cut (clock, run, difference, quotient);

  ferry_float_pack #(BITS, N, CUTS[L+7:L+4]) pack (
      clock, run, sign, is_nan, is_infinite, is_inexact, exponent, quotient, distance, result);
endmodule
