// Multiplies four shorts in each beat by `factor`. It has no control interface, and takes a beat every other cycle.
module scale_stream (
    input logic        aclk,
    input logic        aresetn,
    input logic [15:0] factor,

    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,
    input  logic [63:0] s_axis_tdata,
    input  logic [ 7:0] s_axis_tkeep,
    input  logic        s_axis_tlast,
    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic [63:0] m_axis_tdata,
    output logic [ 7:0] m_axis_tkeep,
    output logic        m_axis_tlast
);
  assign s_axis_tready = !m_axis_tvalid;

  always_ff @(posedge aclk) begin
    if (m_axis_tready) m_axis_tvalid <= 1'b0;
    if (s_axis_tvalid && s_axis_tready) begin
      for (int low = 0; low < 64; low += 16) m_axis_tdata[low+:16] <= s_axis_tdata[low+:16] * factor;
      {m_axis_tvalid, m_axis_tkeep, m_axis_tlast} <= {1'b1, s_axis_tkeep, s_axis_tlast};
    end
    if (!aresetn) m_axis_tvalid <= 1'b0;
  end
endmodule
