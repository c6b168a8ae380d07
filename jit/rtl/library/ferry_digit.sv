// One digit of a radix-2 SRT quotient or root. The remainder is `sum + carry`, so no carry has far to go.
//
// The top four bits estimate it: -1 gives the digit 0, less gives -1, and more gives 1.
module ferry_digit #(parameter WIDTH = 56) (
  input [WIDTH-1:0] sum,
  input [WIDTH-1:0] carry,
  input [WIDTH-1:0] subtrahend,  // For the digit 1.
  input [WIDTH-1:0] addend,      // For the digit -1.
  output is_plus,
  output is_minus,
  output [WIDTH-1:0] next_sum,  // The new remainder is doubled.
  output [WIDTH-1:0] next_carry
);
  wire [WIDTH-1:0] passes = sum ^ carry, makes = sum & carry;
  // Written out, because an adder would become a carry chain, which is slower for so few bits.
  wire [WIDTH-1:0] estimate = passes ^ (makes | passes & (makes | passes & makes << 1) << 1) << 1;
  assign is_plus = !estimate[WIDTH-1];
  assign is_minus = estimate[WIDTH-1] && !(&passes[WIDTH-1-:4]);

  wire [WIDTH-1:0] term = ~subtrahend & {WIDTH{is_plus}} | addend & {WIDTH{is_minus}};
  assign next_sum = (passes ^ term) << 1;
  assign next_carry = (makes | passes & term) << 2 | WIDTH'({is_plus, 1'b0});
endmodule
