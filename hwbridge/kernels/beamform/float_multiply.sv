// A single-precision product, rounded to nearest even, after two cycles in which `advances` is high.
//
// Only zeros and normal numbers are handled. Any other operand or result gives a NaN, which later units pass on.
module float_multiply (
    input  logic        clock,
    input  logic        advances,
    input  logic [31:0] a,
    input  logic [31:0] b,
    output logic [31:0] product
);
  function automatic logic is_special(logic [30:0] x);
    is_special = x[30:23] == 8'hff || (x[30:23] == 0 && x[22:0] != 0);
  endfunction

  logic sign, is_zero, is_bad;
  logic [ 9:0] exponent;
  logic [47:0] whole;

  wire  [46:0] fraction = whole[47] ? whole[46:0] : {whole[45:0], 1'b0};
  wire  [ 9:0] scaled = exponent + 10'(whole[47]);
  wire         rounds_up = fraction[23] && (fraction[24] || fraction[22:0] != 0);
  wire  [32:0] rounded = {scaled, fraction[46:24]} + 33'(rounds_up);
  wire         is_out_of_range = scaled[9] || scaled == 0 || rounded[32:23] >= 255;

  always_ff @(posedge clock) begin
    if (advances) begin
      sign <= a[31] ^ b[31];
      is_zero <= a[30:0] == 0 || b[30:0] == 0;
      is_bad <= is_special(a[30:0]) || is_special(b[30:0]);
      exponent <= 10'(a[30:23]) + 10'(b[30:23]) - 10'd127;
      whole <= {1'b1, a[22:0]} * {1'b1, b[22:0]};
      product <= is_bad || (is_out_of_range && !is_zero) ? 32'h7fc00000 : {sign, is_zero ? 31'd0 : rounded[30:0]};
    end
  end
endmodule
