// Rounds to nearest even, and packs. A carry out of the fraction raises the exponent, as far as infinity.
//
// Steps: 0 increments both halves of the magnitude, 1 selects.
module ferry_float_round #(parameter BITS = 64, parameter CUTS = 1'b0,
    parameter E = BITS == 64 ? 11 : 8, parameter F = BITS - 1 - E) (
  input clock,
  input run,
  input sign,
  input is_nan,
  input is_infinite,
  input [E-1:0] exponent,     // Taken as 0 if the leading bit is clear.
  input [F+2:0] significand,  // The leading bit, the fraction, the half, and whether there is anything below that.
  output [BITS-1:0] result
);
  localparam LOW = BITS / 2;
  localparam HIGH = BITS - 1 - LOW;

  wire [BITS-2:0] magnitude = {exponent & {E{significand[F+2]}}, significand[F+1:2]};
  wire is_up = significand[1] & (significand[2] | significand[0]);
  wire [LOW:0] low = {1'b0, magnitude[LOW-1:0]} + (LOW + 1)'(1);
  wire [BITS-2:0] magnitude_1, raised_1;
  wire sign_1, is_nan_1, is_special_1, is_up_1, carries_1;
  ferry_cut #(BITS - 1, CUTS[0]) magnitude_1_cut (clock, run, magnitude, magnitude_1);
  ferry_cut #(BITS - 1, CUTS[0]) raised_1_cut (clock, run, {magnitude[BITS-2:LOW] + HIGH'(1), low[LOW-1:0]}, raised_1);
  ferry_cut #(5, CUTS[0]) kind_cut (
      clock, run, {sign, is_nan, is_nan | is_infinite, is_up, low[LOW]},
      {sign_1, is_nan_1, is_special_1, is_up_1, carries_1});

  wire [BITS-2:0] takes_raised = {{HIGH{is_up_1 & carries_1}}, {LOW{is_up_1}}};
  wire [BITS-2:0] rounded = magnitude_1 ^ ((magnitude_1 ^ raised_1) & takes_raised);
  assign result = {sign_1, is_special_1 ? {{E{1'b1}}, is_nan_1, (F - 1)'(0)} : rounded};
endmodule
