// Takes a number apart and normalises it, so that a subnormal gets an exponent of 0 or less.
//
// Steps: 0 classifies, 1 to 3 normalise.
module ferry_float_unpack #(parameter BITS = 64, parameter CUTS = 3'b0,
    parameter E = BITS == 64 ? 11 : 8, parameter F = BITS - 1 - E) (
  input clock,
  input run,
  input [BITS-1:0] a,
  output sign,
  output is_nan,
  output is_infinite,
  output is_zero,
  output [E+1:0] exponent,  // Biased and signed.
  output [F:0] significand
);
  wire [E-1:0] field = a[BITS-2:F];
  wire has_fraction = a[F-1:0] != 0;
  wire [F:0] value_1;
  wire [E-1:0] field_3;
  wire is_lowest_3, is_highest_3, has_fraction_3;
  ferry_cut #(F + 1, CUTS[0]) value_1_cut (clock, run, field == 0 ? {a[F-1:0], 1'b0} : {1'b1, a[F-1:0]}, value_1);
  ferry_cut #(E + 4, CUTS[2:0]) kind_cut (
      clock, run, {a[BITS-1:F], field == 0, &field, has_fraction},
      {sign, field_3, is_lowest_3, is_highest_3, has_fraction_3});

  wire [5:0] count_3;
  ferry_normalise #(F + 1, CUTS[2:1]) normalise (clock, run, value_1, (F + 1)'(0), significand, count_3);

  assign exponent = {2'b0, field_3} - (E + 2)'(count_3);
  assign is_nan = is_highest_3 & has_fraction_3;
  assign is_infinite = is_highest_3 & !has_fraction_3;
  assign is_zero = is_lowest_3 & !has_fraction_3;
endmodule
