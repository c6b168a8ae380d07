// Adds four ints in each beat. It has no TKEEP, so it cannot see where an array ends.
module add_streams (
    input logic aclk,

    input  logic         a_tvalid,
    output logic         a_tready,
    input  logic [127:0] a_tdata,
    input  logic         b_tvalid,
    output logic         b_tready,
    input  logic [127:0] b_tdata,
    output logic         sum_tvalid,
    output logic [127:0] sum_tdata
);
  assign a_tready = b_tvalid;
  assign b_tready = a_tvalid;

  always_ff @(posedge aclk) begin
    sum_tvalid <= a_tvalid && b_tvalid;
    for (int low = 0; low < 128; low += 32) sum_tdata[low+:32] <= a_tdata[low+:32] + b_tdata[low+:32];
  end
endmodule
