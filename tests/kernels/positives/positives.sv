// Keeps the positive ints. Any other leaves as a null beat, which has no TKEEP bits but may have TLAST.
module positives (
    input logic aclk,

    input  logic        s_axis_tvalid,
    input  logic [31:0] s_axis_tdata,
    input  logic        s_axis_tlast,
    output logic        m_axis_tvalid,
    output logic [31:0] m_axis_tdata,
    output logic [ 3:0] m_axis_tkeep,
    output logic        m_axis_tlast
);
  always_ff @(posedge aclk) begin
    {m_axis_tvalid, m_axis_tdata, m_axis_tlast} <= {s_axis_tvalid, s_axis_tdata, s_axis_tlast};
    m_axis_tkeep <= $signed(s_axis_tdata) > 0 ? 4'hf : 4'h0;
  end
endmodule
