// Carries a value across the ends of one or more steps of a unit. A 1 in CUTS is an end that has a register.
//
// Every unit numbers its steps from 0, and bit N of its CUTS is the end of step N. A value that step M makes and step N
// uses passes through CUTS[N-1:M], so all values of one operation arrive together wherever the registers are.
// A name that ends in _N is a value as step N sees it. In the float units, E and F count the bits of the exponent and
// of the fraction.
//
// The larger units tell Verilator not to inline them, and make their inputs public so that it does not substitute
// those either. All instances of a unit then share one C++ function.
//
// HAS_WAITED says that the value may come straight from other registers.
module ferry_cut #(parameter WIDTH = 1, parameter CUTS = 1'b0, parameter [0:0] HAS_WAITED = 0) (
  input clock,
  input run,
  input [WIDTH-1:0] early,
  output [WIDTH-1:0] late
);
  localparam DEPTH = $countones(CUTS);

  for (genvar i = 0; i <= DEPTH; i = i + 1) begin : tap
    logic [WIDTH-1:0] value;
    if (i == 0) begin : source
      assign value = early;
    end else if (i == DEPTH && (DEPTH > 1 || HAS_WAITED)) begin : last
      // A shift register in a LUT is five times slower to read than a flip-flop, so this one must stay out of it.
      (* keep *) always @(posedge clock) if (run) value <= tap[i-1].value;
    end else begin : inner
      always @(posedge clock) if (run) value <= tap[i-1].value;
    end
  end
  assign late = tap[DEPTH].value;
endmodule
