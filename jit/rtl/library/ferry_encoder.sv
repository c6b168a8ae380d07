// The position of the one bit that is set, among at most 64.
module ferry_encoder #(
    parameter int LOG = 1,
    parameter int BITS = LOG > 0 ? LOG : 1
) (
    input  logic [(1<<LOG)-1:0] one_hot,
    output logic [    BITS-1:0] number
);
  // For each digit of a number, the positions in which it is 1.
  localparam logic [6*64-1:0] POSITIONS = {
    {32'hFFFF_FFFF, 32'h0}, {2{32'hFFFF_0000}}, {4{16'hFF00}}, {8{8'hF0}}, {16{4'hC}}, {32{2'b10}}
  };

  for (genvar digit = 0; digit < BITS; digit++) begin : digits
    assign number[digit] = (one_hot & POSITIONS[64*digit+:(1<<LOG)]) != 0;
  end
endmodule
