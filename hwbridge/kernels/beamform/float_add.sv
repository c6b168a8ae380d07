// A single-precision sum, rounded to nearest even, after four cycles in which `advances` is high.
//
// The operands are zeros, normal numbers or NaNs. A result that is none of the first two becomes a NaN.
module float_add (
    input  logic        clock,
    input  logic        advances,
    input  logic [31:0] a,
    input  logic [31:0] b,
    output logic [31:0] sum
);
  // With three bits below the last: guard, round and sticky.
  function automatic logic [26:0] significand(logic [30:0] x);
    significand = {x[30:23] != 0, x[22:0], 3'b0};
  endfunction

  function automatic logic [26:0] aligned(logic [26:0] x, logic [7:0] by);
    logic [26:0] kept;
    kept = x >> by;
    aligned = kept | 27'((kept << by) != x);
  endfunction

  // Returns the number of leading zeros above what is left when they are shifted out.
  function automatic logic [32:0] normalised(logic [27:0] x);
    logic [27:0] rest;
    logic [ 4:0] zeros;
    rest = x;
    for (int i = 4; i >= 0; i--) begin
      zeros[i] = rest >> (28 - (1 << i)) == 0;
      if (zeros[i]) rest = rest << (1 << i);
    end
    normalised = {zeros, rest};
  endfunction

  logic [31:0] major, minor;  // Ordered by size.
  logic [27:0] raw, normal;
  logic [4:0] zeros;
  logic [7:0] raw_exponent, normal_exponent;
  logic raw_sign, normal_sign;

  wire subtracts = major[31] != minor[31];
  wire [27:0] shifted = {1'b0, aligned(significand(minor[30:0]), major[30:23] - minor[30:23])};
  wire [9:0] exponent = 10'(normal_exponent) + 10'd1 - 10'(zeros);
  wire rounds_up = normal[3] && (normal[4] || normal[2:0] != 0);
  wire [32:0] rounded = {exponent, normal[26:4]} + 33'(rounds_up);
  wire is_out_of_range = exponent[9] || exponent == 0 || rounded[32:23] >= 255;

  always_ff @(posedge clock) begin
    if (advances) begin
      {major, minor} <= a[30:0] >= b[30:0] ? {a, b} : {b, a};

      raw <= subtracts ? {1'b0, significand(major[30:0])} - shifted : {1'b0, significand(major[30:0])} + shifted;
      raw_exponent <= major[30:23];
      raw_sign <= major[31] && !(subtracts && major[30:0] == minor[30:0]);

      {zeros, normal} <= normalised(raw);
      {normal_sign, normal_exponent} <= {raw_sign, raw_exponent};

      if (normal_exponent == 8'hff || (normal[27] && is_out_of_range)) sum <= 32'h7fc00000;
      else sum <= {normal_sign, normal[27] ? rounded[30:0] : 31'd0};
    end
  end
endmodule
