// A float as a double, which is exact.
//
// Steps: 0 to 3 unpack, 4 changes the bias.
module ferry_float_widen #(parameter CUTS = 4'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [31:0] a /* verilator public_flat_rd */,
  output [63:0] result
);
  /* verilator no_inline_module */
  wire sign, is_nan, is_infinite, is_zero, sign_4, is_special_4, is_zero_4;
  wire [9:0] exponent, exponent_4;
  wire [23:0] value;
  wire [22:0] fraction_4;
  ferry_float_unpack #(32, CUTS[2:0]) unpack (clock, run, a, sign, is_nan, is_infinite, is_zero, exponent, value);
  ferry_cut #(23, CUTS[3]) fraction_4_cut (clock, run, value[22:0], fraction_4);
  ferry_cut #(13, CUTS[3]) kind_cut (
      clock, run, {sign, is_nan | is_infinite, is_zero, exponent}, {sign_4, is_special_4, is_zero_4, exponent_4});

  wire [10:0] field = {exponent_4[9], exponent_4} + 11'(1023 - 127);
  assign result = {sign_4, field & {11{!is_zero_4}} | {11{is_special_4}}, fraction_4, 29'b0};
endmodule
