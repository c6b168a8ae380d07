// Java's a / b or a % b, by non-restoring division of the magnitudes. Those are unsigned, so MIN_VALUE / -1 wraps.
//
// Steps: 0 and 1 take the magnitudes, two for each bit until L-1, L and L+1 restore a remainder, L+2 and L+3 apply the
// sign.
module ferry_divide #(parameter BITS = 32, parameter [0:0] IS_REMAINDER = 0, parameter CUTS = 133'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [BITS-1:0] a /* verilator public_flat_rd */,
  input [BITS-1:0] b /* verilator public_flat_rd */,
  output [BITS-1:0] result
);
  /* verilator no_inline_module */
  localparam L = 2 * BITS + 2;

  wire [BITS-1:0] a_magnitude, b_magnitude;
  wire is_negative, is_negated;
  ferry_wide_add #(BITS, CUTS[0]) negate_a (clock, run, a ^ {BITS{a[BITS-1]}}, BITS'(0), a[BITS-1], a_magnitude);
  ferry_wide_add #(BITS, CUTS[0]) negate_b (clock, run, b ^ {BITS{b[BITS-1]}}, BITS'(0), b[BITS-1], b_magnitude);
  ferry_cut #(1, CUTS[L:0]) is_negative_cut (clock, run, a[BITS-1] ^ (b[BITS-1] & !IS_REMAINDER), is_negative);

  // Invariant: the remainder is at least -divisor, and less than divisor. The dividend leaves `digits` at the top as
  // the quotient enters at the bottom.
  for (genvar i = 0; i <= BITS; i = i + 1) begin : after
    wire [BITS-1:0] remainder, divisor, digits;
    if (i == 0) begin : start
      assign remainder = 0;
      ferry_cut #(BITS, CUTS[1]) divisor_cut (clock, run, b_magnitude, divisor);
      ferry_cut #(BITS, CUTS[1]) digits_cut (clock, run, a_magnitude, digits);
    end else begin : step
      wire subtracts = !after[i-1].remainder[BITS-1];
      wire [BITS-1:0] doubled = {after[i-1].remainder[BITS-2:0], after[i-1].digits[BITS-1]};
      wire [BITS-1:0] sum;
      wire [BITS-2:0] kept, later;
      wire next;
      ferry_wide_add #(BITS, CUTS[2*i]) add (
          clock, run, doubled, after[i-1].divisor ^ {BITS{subtracts}}, subtracts, sum);
      ferry_cut #(BITS - 1, CUTS[2*i]) kept_cut (clock, run, after[i-1].digits[BITS-2:0], kept);
      ferry_cut #(BITS, CUTS[2*i+1]) remainder_cut (clock, run, sum, remainder);
      ferry_cut #(BITS - 1, CUTS[2*i+1]) later_cut (clock, run, {kept[BITS-3:0], !sum[BITS-1]}, later);
      ferry_cut #(1, CUTS[2*i+1], 1) next_cut (clock, run, kept[BITS-2], next);
      assign digits = {next, later};
      ferry_cut #(BITS, CUTS[2*i+1:2*i]) divisor_cut (clock, run, after[i-1].divisor, divisor);
    end
  end

  wire [BITS-1:0] magnitude, flipped;
  if (IS_REMAINDER) begin : restore
    wire [BITS-1:0] owed = after[BITS].divisor & {BITS{after[BITS].remainder[BITS-1]}};
    ferry_wide_add #(BITS, CUTS[L]) add (clock, run, after[BITS].remainder, owed, 1'b0, magnitude);
  end else begin : quotient
    ferry_cut #(BITS, CUTS[L]) magnitude_cut (clock, run, after[BITS].digits, magnitude);
  end
  ferry_cut #(BITS, CUTS[L+1]) flipped_cut (clock, run, magnitude ^ {BITS{is_negative}}, flipped);
  ferry_cut #(1, CUTS[L+1]) is_negated_cut (clock, run, is_negative, is_negated);

  ferry_wide_add #(BITS, CUTS[L+2]) negate (clock, run, flipped, BITS'(0), is_negated, result);
endmodule
