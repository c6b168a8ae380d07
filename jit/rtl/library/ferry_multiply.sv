// The low bits of an unsigned product, from tiles that each fit a DSP block (24 by 17 bits).
//
// The wider operand is cut into at most three rows, and the other into N columns. A row is a chain of blocks, each of
// which adds the upper bits of the one before. So the registers at the ends of steps can be the blocks' own.
// Steps: K multiplies column K and K+1 accumulates it, N+1 reduces three rows to two, N+2 and N+3 add those.
module ferry_multiply #(
    parameter A_BITS = 32, parameter B_BITS = 32, parameter RESULT_BITS = 32, parameter CUTS = 7'b0) (
  input clock,
  input run,
  input [A_BITS-1:0] a,
  input [B_BITS-1:0] b,
  output [RESULT_BITS-1:0] result
);
  localparam A_USED = A_BITS < RESULT_BITS ? A_BITS : RESULT_BITS;
  localparam B_USED = B_BITS < RESULT_BITS ? B_BITS : RESULT_BITS;
  localparam WIDE = A_USED < B_USED ? B_USED : A_USED;
  localparam NARROW = A_USED + B_USED - WIDE;
  localparam PRODUCT = WIDE + NARROW < RESULT_BITS ? WIDE + NARROW : RESULT_BITS;
  localparam ROWS = (WIDE + 23) / 24;
  localparam N = (NARROW + 16) / 17;
  localparam ROW = (WIDE + ROWS - 1) / ROWS;
  localparam COLUMN = (NARROW + N - 1) / N;

  wire [WIDE-1:0] wide = A_USED < B_USED ? WIDE'(b) : WIDE'(a);
  wire [NARROW-1:0] narrow = A_USED < B_USED ? NARROW'(a) : NARROW'(b);

  for (genvar k = 0; k < N; k = k + 1) begin : column
    wire [WIDE-1:0] whole;
    wire [COLUMN-1:0] digit;
    if (k == 0) begin : first
      assign whole = wide;
      assign digit = COLUMN'(narrow);
    end else begin : later
      ferry_cut #(WIDE, CUTS[k-1]) whole_cut (clock, run, column[k-1].whole, whole);
      ferry_cut #(COLUMN, CUTS[k-1:0]) digit_cut (clock, run, COLUMN'(narrow >> k * COLUMN), digit);
    end
  end

  for (genvar r = 0; r < ROWS; r = r + 1) begin : row
    localparam SLICE = r == ROWS - 1 ? WIDE - r * ROW : ROW;
    for (genvar k = 0; k < N; k = k + 1) begin : tile
      // Yosys uses the block's adder only if the product's register has no spare bits.
      localparam TILE = SLICE + (k == N - 1 ? NARROW - k * COLUMN : COLUMN);
      wire [TILE-1:0] product, sum;
      wire [TILE+k*COLUMN-1:0] so_far;
      ferry_cut #(TILE, CUTS[k]) product_cut (
          clock, run, TILE'(column[k].whole[r*ROW+:SLICE]) * TILE'(column[k].digit), product);
      if (k == 0) begin : first
        ferry_cut #(TILE, CUTS[1]) sum_cut (clock, run, product, sum);
        assign so_far = sum;
      end else begin : later
        wire [k*COLUMN-1:0] settled;
        ferry_cut #(TILE, CUTS[k+1]) sum_cut (clock, run, product + TILE'(tile[k-1].sum[COLUMN+:SLICE]), sum);
        ferry_cut #(k * COLUMN, CUTS[k+1], k == N - 1) settled_cut (
            clock, run, tile[k-1].so_far[k*COLUMN-1:0], settled);
        assign so_far = {sum, settled};
      end
    end
    // Concatenations cost Verilator less than shifts of more than 64 bits. The extra bit keeps the padding from being
    // empty.
    wire [PRODUCT:0] padded = (PRODUCT + 1)'({tile[N-1].so_far, (r * ROW + 1)'(0)});
    wire [PRODUCT-1:0] value = padded[PRODUCT:1];
  end

  wire [PRODUCT-1:0] total;
  if (ROWS == 1) begin : one_row
    ferry_cut #(PRODUCT, CUTS[N+2:N+1], 1) total_cut (clock, run, row[0].value, total);
  end else begin : several_rows
    // Only the first row has bits below ROW.
    localparam UPPER = PRODUCT - ROW;
    wire [UPPER-1:0] x = row[0].value[PRODUCT-1:ROW], y = row[1].value[PRODUCT-1:ROW];
    wire [UPPER-1:0] z = row[ROWS-1].value[PRODUCT-1:ROW];
    wire [UPPER-1:0] left, right, upper;
    wire [ROW-1:0] lower;
    ferry_cut #(UPPER, CUTS[N+1]) left_cut (clock, run, ROWS == 2 ? x : x ^ y ^ z, left);
    ferry_cut #(UPPER, CUTS[N+1]) right_cut (clock, run, ROWS == 2 ? y : UPPER'({x & y | (x | y) & z, 1'b0}), right);
    ferry_cut #(ROW, CUTS[N+2:N+1], 1) lower_cut (clock, run, row[0].value[ROW-1:0], lower);
    ferry_wide_add #(UPPER, CUTS[N+2]) add (clock, run, left, right, 1'b0, upper);
    assign total = {upper, lower};
  end
  assign result = RESULT_BITS'(total);
endmodule
