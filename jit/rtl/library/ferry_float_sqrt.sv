// The square root, by one SRT digit in each step. A root is never subnormal, and never half way between two numbers.
//
// Steps: 0 to 3 unpack, 4 makes the exponent even, 5 to L-1 find digits, L and L+1 find the remainder's sign, L+2 and
// L+3 round.
module ferry_float_sqrt #(parameter BITS = 64, parameter CUTS = 62'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [BITS-1:0] a /* verilator public_flat_rd */,
  output [BITS-1:0] result
);
  /* verilator no_inline_module */
  localparam E = BITS == 64 ? 11 : 8;
  localparam F = BITS - 1 - E;
  localparam N = F + 2;  // Digits.
  localparam L = N + 5;
  localparam R = N + 4;  // The bits of the remainder.
  localparam [E+1:0] BIAS = 2 ** (E - 1) - 1;

  wire a_sign, a_is_nan, a_is_infinite, a_is_zero;
  wire [E+1:0] a_exponent, exponent_4;
  wire [F:0] a_value, value_4;
  wire [3:0] kind_4;
  ferry_float_unpack #(BITS, CUTS[2:0]) unpack (
      clock, run, a, a_sign, a_is_nan, a_is_infinite, a_is_zero, a_exponent, a_value);
  ferry_cut #(F + 1, CUTS[3]) value_4_cut (clock, run, a_value, value_4);
  ferry_cut #(E + 6, CUTS[3]) kind_cut (
      clock, run, {a_exponent, a_sign, a_is_nan | a_sign & !a_is_zero, a_is_infinite, a_is_zero}, {exponent_4, kind_4});

  wire [N-1:0] radicand = exponent_4[0] ? {1'b0, value_4} : {value_4, 1'b0};  // From 1/4 up to 1.
  wire [E+1:0] doubled = exponent_4 + BIAS;
  wire [E-1:0] exponent;
  wire sign, is_nan, is_infinite, is_zero;
  ferry_cut #(E + 4, CUTS[L:4]) scale_cut (
      clock, run, {doubled[E:1], kind_4}, {exponent, sign, is_nan, is_infinite, is_zero});

  // Invariant: `root` has i bits after the point, and `lesser` is one less. A digit of -1 extends `lesser`, so that
  // nothing is borrowed.
  for (genvar i = 0; i <= N; i = i + 1) begin : after
    wire [R-1:0] sum, carry;
    wire [i:0] root, lesser;
    if (i == 0) begin : start
      ferry_cut #(R, CUTS[4]) sum_cut (clock, run, {3'b111, radicand, 1'b0}, sum);
      assign carry = 0;
      assign root = 1;
      assign lesser = 0;
    end else begin : step
      wire is_plus, is_minus;
      wire [R-1:0] next_sum, next_carry;
      wire [i-1:0] high = after[i-1].root, low = after[i-1].lesser;
      wire [R-1:0] subtrahend = R'({high, 2'b01}) << (N - i), addend = R'({low, 2'b11}) << (N - i);
      ferry_digit #(R) digit (
          after[i-1].sum, after[i-1].carry, subtrahend, addend, is_plus, is_minus, next_sum, next_carry);
      ferry_cut #(R, CUTS[i+4]) sum_cut (clock, run, next_sum, sum);
      ferry_cut #(R, CUTS[i+4]) carry_cut (clock, run, next_carry, carry);
      ferry_cut #(i + 1, CUTS[i+4]) root_cut (
          clock, run, {high ^ (high ^ low) & {i{is_minus}}, is_plus | is_minus}, root);
      ferry_cut #(i + 1, CUTS[i+4]) lesser_cut (
          clock, run, {low ^ (high ^ low) & {i{is_plus}}, !(is_plus | is_minus)}, lesser);
    end
  end

  wire [R-1:0] remainder;
  wire [N-1:0] root, lesser;
  ferry_wide_add #(R, CUTS[L]) resolve (clock, run, after[N].sum, after[N].carry, 1'b0, remainder);
  ferry_cut #(N, CUTS[L]) root_cut (clock, run, after[N].root[N-1:0], root);
  ferry_cut #(N, CUTS[L]) lesser_cut (clock, run, after[N].lesser[N-1:0], lesser);

  wire [N-1:0] truncated;
  wire [E-1:0] last_exponent;
  wire last_sign, last_is_nan, last_is_infinite;
  ferry_cut #(N, CUTS[L+1]) truncated_cut (clock, run, (remainder[R-1] ? lesser : root) & {N{!is_zero}}, truncated);
  ferry_cut #(E + 3, CUTS[L+1]) outcome_cut (
      clock, run, {exponent, sign, is_nan, is_infinite}, {last_exponent, last_sign, last_is_nan, last_is_infinite});

  ferry_float_round #(BITS, CUTS[L+2]) round (
      clock, run, last_sign, last_is_nan, last_is_infinite, last_exponent, {truncated, 1'b1}, result);
endmodule
