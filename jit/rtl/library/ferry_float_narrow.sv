// The float nearest to a double. A subnormal double is shifted all the way out, so its leading bit does not matter.
//
// Steps: 0 changes the bias, 1 finds the shift, 2 to 6 pack.
module ferry_float_narrow #(parameter CUTS = 6'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [63:0] a /* verilator public_flat_rd */,
  output [31:0] result
);
  /* verilator no_inline_module */
  localparam [11:0] REBIAS = 1023 - 127;

  wire [11:0] field = {1'b0, a[62:52]};
  wire [11:0] exponent_1, shortfall_1;
  wire [23:0] fraction_2;
  wire sign_2, is_nan_2, is_inexact_2;
  ferry_cut #(24, CUTS[0]) range_cut (clock, run, {field - REBIAS, REBIAS + 12'd1 - field}, {exponent_1, shortfall_1});
  ferry_cut #(27, CUTS[1:0]) kind_cut (
      clock, run, {a[63], &a[62:52] && a[51:0] != 0, a[27:0] != 0, a[51:28]},
      {sign_2, is_nan_2, is_inexact_2, fraction_2});

  wire is_tiny = !shortfall_1[11];
  wire [4:0] tiny_distance = shortfall_1[4:0] | {5{shortfall_1[10:5] != 0}};
  wire [8:0] exponent_2;
  wire [4:0] distance_2;
  ferry_cut #(14, CUTS[1]) scale_cut (
      clock, run, is_tiny ? {9'd1, tiny_distance} : {exponent_1[10:8] != 0, exponent_1[7:0], 5'd0},
      {exponent_2, distance_2});

  ferry_float_pack #(32, 25, CUTS[5:2]) pack (
      clock, run, sign_2, is_nan_2, 1'b0, is_inexact_2, exponent_2, {1'b1, fraction_2}, distance_2, result);
endmodule
