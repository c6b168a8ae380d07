// Math.floor (MODE 0), Math.ceil (1) or Math.rint (2). To round away from zero it sets the bits after the point and
// adds 1, which may carry into the exponent.
//
// Steps: 0 finds the point, 1 makes a mask, 2 decides the direction, 3 applies the mask, 4 and 5 add.
module ferry_float_integral #(parameter BITS = 64, parameter MODE = 0, parameter CUTS = 5'b0) (
  input clock,
  input run /* verilator public_flat_rd */,
  input [BITS-1:0] a /* verilator public_flat_rd */,
  output [BITS-1:0] result
);
  /* verilator no_inline_module */
  localparam E = BITS == 64 ? 11 : 8;
  localparam F = BITS - 1 - E;
  localparam [E-1:0] BIAS = 2 ** (E - 1) - 1;

  wire [E-1:0] field = a[BITS-2:F];
  wire is_outward = a[BITS-1] == (MODE == 0);
  wire becomes_one = MODE == 2 ? field == BIAS - E'(1) && a[F-1:0] != 0 : is_outward && a[BITS-2:0] != 0;
  wire [5:0] point_1;
  wire is_whole_1, is_small_3, becomes_one_3;
  wire [BITS-1:0] a_2;
  ferry_cut #(7, CUTS[0]) point_cut (clock, run, {6'(field - BIAS), field >= BIAS + E'(F)}, {point_1, is_whole_1});
  ferry_cut #(2, CUTS[2:0]) kind_cut (clock, run, {field < BIAS, becomes_one}, {is_small_3, becomes_one_3});
  ferry_cut #(BITS, CUTS[1:0]) a_2_cut (clock, run, a, a_2);

  wire [F-1:0] mask_2;
  wire [F:0] half_2;
  ferry_cut #(F, CUTS[1]) mask_2_cut (clock, run, {F{!is_whole_1}} >> point_1, mask_2);
  ferry_cut #(F + 1, CUTS[1]) half_2_cut (clock, run, {1'b0, !is_whole_1, (F - 1)'(0)} >> point_1, half_2);

  wire [F:0] value = {1'b1, a_2[F-1:0]}, mask = {1'b0, mask_2};
  // Rint rounds up past the half, or at it with an odd whole part.
  wire is_possible = MODE == 2 ? (value & half_2) != 0 : a_2[BITS-1] == (MODE == 0);
  wire is_needed = (value & (MODE == 2 ? mask >> 1 | half_2 << 1 : mask)) != 0;
  wire [BITS-1:0] a_3;
  wire [F-1:0] mask_3;
  wire [1:0] reasons_3;
  ferry_cut #(2, CUTS[2]) reasons_3_cut (clock, run, {is_possible, is_needed}, reasons_3);
  ferry_cut #(BITS, CUTS[2]) a_3_cut (clock, run, a_2, a_3);
  ferry_cut #(F, CUTS[2]) mask_3_cut (clock, run, mask_2, mask_3);

  wire is_up_3 = &reasons_3;
  wire [BITS-2:0] masked = {a_3[BITS-2:F], is_up_3 ? a_3[F-1:0] | mask_3 : a_3[F-1:0] & ~mask_3};
  wire [BITS-2:0] zero_or_one = {BIAS & {E{becomes_one_3}}, F'(0)};
  wire [BITS-2:0] masked_4, magnitude;
  wire is_up_4, sign;
  ferry_cut #(BITS - 1, CUTS[3]) masked_4_cut (clock, run, is_small_3 ? zero_or_one : masked, masked_4);
  ferry_cut #(1, CUTS[3]) is_up_4_cut (clock, run, is_up_3 & !is_small_3, is_up_4);
  ferry_cut #(1, CUTS[4:3]) sign_cut (clock, run, a_3[BITS-1], sign);

  ferry_wide_add #(BITS - 1, CUTS[4]) add (clock, run, masked_4, (BITS - 1)'(0), is_up_4, magnitude);
  assign result = {sign, magnitude};
endmodule
