// a + b. A subnormal is read as twice its fraction at exponent 0, so the exponents are subtracted as they stand.
//
// Steps: 0 compares, 1 swaps, 2 aligns, 3 adds, 4 to 6 normalise, 7 and 8 round.
module ferry_float_add #(parameter BITS = 64, parameter CUTS = 8'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [BITS-1:0] a /* verilator public_flat_rd */,
  input [BITS-1:0] b /* verilator public_flat_rd */,
  output [BITS-1:0] result
);
  /* verilator no_inline_module */
  localparam E = BITS == 64 ? 11 : 8;
  localparam F = BITS - 1 - E;
  localparam D = $clog2(F + 4);
  localparam SUM = F + 4;  // A carry, the significand and two guard bits.

  wire [E-1:0] a_field = a[BITS-2:F], b_field = b[BITS-2:F];
  wire [BITS-1:0] a_1, b_1;
  wire [E-1:0] a_lead_1, b_lead_1;
  wire [1:0] same_halves_1;
  wire swaps_1, a_is_low_1, b_is_low_1;
  ferry_cut #(BITS, CUTS[0]) a_1_cut (clock, run, a, a_1);
  ferry_cut #(BITS, CUTS[0]) b_1_cut (clock, run, b, b_1);
  ferry_cut #(E, CUTS[0]) a_lead_1_cut (clock, run, a_field - b_field, a_lead_1);
  ferry_cut #(E, CUTS[0]) b_lead_1_cut (clock, run, b_field - a_field, b_lead_1);
  ferry_cut #(1, CUTS[0]) swaps_1_cut (clock, run, a[BITS-2:0] < b[BITS-2:0], swaps_1);
  ferry_cut #(2, CUTS[0]) same_halves_1_cut (
      clock, run, {a[BITS-2:BITS/2] == b[BITS-2:BITS/2], a[BITS/2-1:0] == b[BITS/2-1:0]}, same_halves_1);
  ferry_cut #(2, CUTS[0]) kind_cut (clock, run, {a_field == 0, b_field == 0}, {a_is_low_1, b_is_low_1});

  wire [F:0] a_value = a_is_low_1 ? {a_1[F-1:0], 1'b0} : {1'b1, a_1[F-1:0]};
  wire [F:0] b_value = b_is_low_1 ? {b_1[F-1:0], 1'b0} : {1'b1, b_1[F-1:0]};
  wire [F:0] exchange = (a_value ^ b_value) & {(F + 1){swaps_1}};
  wire [E:0] head = swaps_1 ? b_1[BITS-1:F] : a_1[BITS-1:F];
  wire [E-1:0] lead = swaps_1 ? b_lead_1 : a_lead_1;
  wire subtracts = a_1[BITS-1] ^ b_1[BITS-1];
  wire cancels = subtracts & (&same_halves_1);
  wire [D-1:0] distance = lead[D-1:0] | {D{lead[E-1:D] != 0}};
  wire [F:0] larger_2, smaller_2;
  wire [F+2:0] below_2;
  wire [D-1:0] distance_2;
  wire [E-1:0] exponent_2;
  wire sign_2, subtracts_2, cancels_2;
  ferry_cut #(F + 1, CUTS[1]) larger_2_cut (clock, run, a_value ^ exchange, larger_2);
  ferry_cut #(F + 1, CUTS[1]) smaller_2_cut (clock, run, b_value ^ exchange, smaller_2);
  ferry_cut #(D, CUTS[1]) distance_2_cut (clock, run, distance, distance_2);
  // An operand that is far below the guard bits cannot change the rounded sum, whichever of its bits count as lost.
  ferry_cut #(F + 3, CUTS[1]) below_2_cut (clock, run, ~({(F + 3){1'b1}} << lead[D-1:0]), below_2);
  ferry_cut #(E + 3, CUTS[1]) head_cut (
      clock, run, {head[E] & !cancels, head[E-1:0], subtracts, cancels}, {sign_2, exponent_2, subtracts_2, cancels_2});

  wire [F+2:0] unaligned = {smaller_2, 2'b0};
  wire [F+2:0] aligned_3;
  wire [F:0] larger_3;
  wire [E-1:0] exponent_3;
  wire sign_3, subtracts_3, cancels_3, is_inexact_3;
  ferry_cut #(F + 3, CUTS[2]) aligned_3_cut (clock, run, unaligned >> distance_2, aligned_3);
  ferry_cut #(F + 1, CUTS[2]) larger_3_cut (clock, run, larger_2, larger_3);
  ferry_cut #(1, CUTS[2]) is_inexact_3_cut (clock, run, (unaligned & below_2) != 0, is_inexact_3);
  ferry_cut #(E + 3, CUTS[2]) order_cut (
      clock, run, {sign_2, exponent_2, subtracts_2, cancels_2}, {sign_3, exponent_3, subtracts_3, cancels_3});

  // Lost bits borrow from a difference. The stop keeps normalising from taking the exponent below 1.
  wire [SUM-1:0] sum_4, stop_4;
  wire [E-1:0] exponent_4;
  wire sign_4, is_inexact_4, is_nan_4;
  ferry_wide_add #(SUM, CUTS[3]) add (
      clock, run, {1'b0, larger_3, 2'b0}, {1'b0, aligned_3} ^ {SUM{subtracts_3}}, subtracts_3 & !is_inexact_3, sum_4);
  ferry_cut #(SUM, CUTS[3]) stop_4_cut (
      clock, run, {exponent_3[E-1:D] == 0, (SUM - 1)'(0)} >> exponent_3[D-1:0], stop_4);
  ferry_cut #(E + 3, CUTS[3]) scale_cut (
      clock, run, {sign_3, exponent_3, is_inexact_3, cancels_3 || larger_3[F-1:0] != 0},
      {sign_4, exponent_4, is_inexact_4, is_nan_4});

  wire is_special = &exponent_4;
  wire overflows = &exponent_4[E-1:1] & sum_4[SUM-1];
  wire [SUM-1:0] shifted_6;
  wire [5:0] count_6;
  wire [E-1:0] exponent_6;
  wire sign_6, is_inexact_6, is_nan_6, is_infinite_6;
  ferry_normalise #(SUM, CUTS[5:4]) normalise (clock, run, sum_4, stop_4, shifted_6, count_6);
  ferry_cut #(E + 4, CUTS[5:4]) outcome_cut (
      clock, run, {sign_4, exponent_4 + E'(1), is_inexact_4, is_special & is_nan_4, is_special | overflows},
      {sign_6, exponent_6, is_inexact_6, is_nan_6, is_infinite_6});

  wire [F+2:0] significand_7;
  wire [E-1:0] exponent_7;
  wire sign_7, is_nan_7, is_infinite_7;
  ferry_cut #(F + 3, CUTS[6]) significand_7_cut (
      clock, run, {shifted_6[SUM-1:2], is_inexact_6 || shifted_6[1:0] != 0}, significand_7);
  ferry_cut #(E + 3, CUTS[6]) normal_cut (
      clock, run, {sign_6, exponent_6 - E'(count_6), is_nan_6, is_infinite_6},
      {sign_7, exponent_7, is_nan_7, is_infinite_7});

  ferry_float_round #(BITS, CUTS[7]) round (
      clock, run, sign_7, is_nan_7, is_infinite_7, exponent_7, significand_7, result);
endmodule
