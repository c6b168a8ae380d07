// The number nearest to a signed integer.
//
// Steps: 0 and 1 take the magnitude, 2 to 4 normalise, 5 gathers the bits that do not fit, 6 and 7 round.
module ferry_float_from_integer #(parameter INTEGER_BITS = 32, parameter BITS = 64, parameter CUTS = 7'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [INTEGER_BITS-1:0] a /* verilator public_flat_rd */,
  output [BITS-1:0] result
);
  /* verilator no_inline_module */
  localparam E = BITS == 64 ? 11 : 8;
  localparam F = BITS - 1 - E;
  localparam I = INTEGER_BITS;
  localparam [E-1:0] TOP_EXPONENT = 2 ** (E - 1) - 2 + I;

  wire [I-1:0] magnitude, magnitude_2, shifted_4, shifted_5;
  wire [5:0] count_4;
  wire [E-1:0] exponent_6;
  wire sign_6;
  ferry_wide_add #(I, CUTS[0]) negate (clock, run, a ^ {I{a[I-1]}}, I'(0), a[I-1], magnitude);
  ferry_cut #(I, CUTS[1]) magnitude_2_cut (clock, run, magnitude, magnitude_2);
  ferry_cut #(1, CUTS[5:0]) sign_6_cut (clock, run, a[I-1], sign_6);

  ferry_normalise #(I, CUTS[3:2]) normalise (clock, run, magnitude_2, I'(0), shifted_4, count_4);
  ferry_cut #(I, CUTS[4]) shifted_5_cut (clock, run, shifted_4, shifted_5);
  ferry_cut #(E, CUTS[5:4]) exponent_6_cut (clock, run, TOP_EXPONENT - E'(count_4), exponent_6);

  wire [63:0] value = 64'(shifted_5) << (64 - I);
  wire [F+2:0] significand_6;
  ferry_cut #(F + 3, CUTS[5]) significand_6_cut (clock, run, {value[63-:F+2], value[61-F:0] != 0}, significand_6);

  ferry_float_round #(BITS, CUTS[6]) round (clock, run, sign_6, 1'b0, 1'b0, exponent_6, significand_6, result);
endmodule
