// An AXI4 master that reads or writes one value at a time. It is the simplest way to memory, and the slowest: each
// access waits out the whole latency, which bursts and streams would pay only once.
module ferry_memory (
    input logic clock,
    input logic reset_n,

    input  logic        read,        // For one cycle, and not again until `answered`.
    input  logic        write,       // Likewise.
    input  logic [ 1:0] size,        // The value has 2**size bytes, and its address is a multiple of that.
    input  logic [63:0] address,
    input  logic [63:0] write_data,  // In the lowest bits.
    output logic        answered,    // For one cycle.
    output logic [63:0] read_data,   // In the lowest bits, with zeros above. It stays until the next read's answer.

    output logic        m_axi_arvalid,
    input  logic        m_axi_arready,
    output logic [63:0] m_axi_araddr,
    output logic [ 2:0] m_axi_arsize,
    input  logic        m_axi_rvalid,
    output logic        m_axi_rready,
    input  logic [63:0] m_axi_rdata,
    output logic        m_axi_awvalid,
    input  logic        m_axi_awready,
    output logic [63:0] m_axi_awaddr,
    output logic [ 2:0] m_axi_awsize,
    output logic        m_axi_wvalid,
    input  logic        m_axi_wready,
    output logic [63:0] m_axi_wdata,
    output logic [ 7:0] m_axi_wstrb,
    input  logic        m_axi_bvalid,
    output logic        m_axi_bready
);
  assign m_axi_rready = 1'b1;
  assign m_axi_bready = 1'b1;
  assign m_axi_awaddr = m_axi_araddr;
  assign m_axi_awsize = m_axi_arsize;

  always_ff @(posedge clock) begin
    if (m_axi_arready) m_axi_arvalid <= 1'b0;
    if (m_axi_awready) m_axi_awvalid <= 1'b0;
    if (m_axi_wready) m_axi_wvalid <= 1'b0;
    if (read || write) begin
      {m_axi_arvalid, m_axi_awvalid, m_axi_wvalid} <= {read, write, write};
      m_axi_araddr <= address;
      m_axi_arsize <= {1'b0, size};
      m_axi_wdata <= write_data << 8 * address[2:0];
      m_axi_wstrb <= ~(8'hff << (1 << size)) << address[2:0];
    end

    answered <= m_axi_rvalid || m_axi_bvalid;
    if (m_axi_rvalid) read_data <= (m_axi_rdata >> 8 * m_axi_araddr[2:0]) & ~({64{1'b1}} << (8 << m_axi_arsize));
    if (!reset_n) {m_axi_arvalid, m_axi_awvalid, m_axi_wvalid, answered} <= '0;
  end
endmodule
