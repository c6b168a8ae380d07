// The kernel's top module. kernel.toml says which value of the Java method each register holds.
module scaffolded_kernel (
    input logic ap_clk,
    input logic ap_rst_n,

    input  logic        s_axi_control_awvalid,
    output logic        s_axi_control_awready,
    input  logic [11:0] s_axi_control_awaddr,
    input  logic        s_axi_control_wvalid,
    output logic        s_axi_control_wready,
    input  logic [31:0] s_axi_control_wdata,
    output logic        s_axi_control_bvalid,
    input  logic        s_axi_control_bready,
    input  logic        s_axi_control_arvalid,
    output logic        s_axi_control_arready,
    input  logic [11:0] s_axi_control_araddr,
    output logic        s_axi_control_rvalid,
    input  logic        s_axi_control_rready,
    output logic [31:0] s_axi_control_rdata,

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
  // `start` is high for a cycle once the arguments are there. Raise `done` for a cycle once `result` and `status` are.
  // A status other than zero is a fault: the kernel's writes are discarded, and the Java body runs.
  logic start, done;
  logic [63:0] result;
  logic [31:0] status;
  logic [32*3-1:0] arguments;
  wire [63:0] arg_data = arguments[0+:64];  // int[]
  wire signed [31:0] arg_data_length = arguments[64+:32];  // int

  ferry_control #(
      .WORDS(3)
  ) control (
      .clock(ap_clk),
      .reset_n(ap_rst_n),
      .awvalid(s_axi_control_awvalid),
      .awready(s_axi_control_awready),
      .awaddr(s_axi_control_awaddr),
      .wvalid(s_axi_control_wvalid),
      .wready(s_axi_control_wready),
      .wdata(s_axi_control_wdata),
      .bvalid(s_axi_control_bvalid),
      .bready(s_axi_control_bready),
      .arvalid(s_axi_control_arvalid),
      .arready(s_axi_control_arready),
      .araddr(s_axi_control_araddr),
      .rvalid(s_axi_control_rvalid),
      .rready(s_axi_control_rready),
      .rdata(s_axi_control_rdata),
      .*
  );

  // Raise `read` or `write` for a cycle, and wait for `answered`. Element i of an array is at array + (i << size).
  logic read, write, answered;
  logic [1:0] size;  // 0 for a byte, 1 for a short, 2 for an int, 3 for a long or a reference.
  logic [63:0] address, read_data, write_data;

  ferry_memory memory (
      .clock  (ap_clk),
      .reset_n(ap_rst_n),
      .*
  );

  // The computation goes here.
  always_ff @(posedge ap_clk) begin
    {read, write, size, address, write_data, result} <= '0;
    status <= 1;
    done <= start;
  end
endmodule
