// out[i] = in[i] * weights[i] for i < n, with the arrays in the AXI4-Lite slave, declared as an HLS tool declares them.
//
// 0x0100 ~ 0x017f : Memory 'in' (50 * 16b)
// 0x0200 ~ 0x02ff : Memory 'weights' (50 * 32b)
// 0x0400 ~ 0x05ff : Memory 'out' (50 * 64b)
module weigh (
    input  logic        ap_clk,
    input  logic        ap_rst_n,
    input  logic        s_axi_control_AWVALID,
    output logic        s_axi_control_AWREADY,
    input  logic [10:0] s_axi_control_AWADDR,
    input  logic        s_axi_control_WVALID,
    output logic        s_axi_control_WREADY,
    input  logic [31:0] s_axi_control_WDATA,
    output logic        s_axi_control_BVALID,
    input  logic        s_axi_control_ARVALID,
    output logic        s_axi_control_ARREADY,
    input  logic [10:0] s_axi_control_ARADDR,
    output logic        s_axi_control_RVALID,
    output logic [31:0] s_axi_control_RDATA
);
  localparam ADDR_N_DATA_0 = 11'h010;
  localparam ADDR_IN_BASE = 11'h100, ADDR_IN_HIGH = 11'h17f;
  localparam ADDR_WEIGHTS_BASE = 11'h200, ADDR_WEIGHTS_HIGH = 11'h2ff;
  localparam ADDR_OUT_BASE = 11'h400, ADDR_OUT_HIGH = 11'h5ff;

  logic [31:0] in_words[32], weights[64];
  logic [63:0] out[64];
  logic [5:0] n, i;
  logic running, done;

  wire writes = s_axi_control_AWVALID && s_axi_control_WVALID;
  wire [10:0] target = s_axi_control_AWADDR, source = s_axi_control_ARADDR;
  wire signed [15:0] in_q0 = in_words[i[5:1]][16*i[0]+:16];
  wire signed [31:0] weights_q0 = weights[i];
  wire [63:0] out_d0 = 64'(in_q0) * 64'(weights_q0);
  assign {s_axi_control_AWREADY, s_axi_control_WREADY, s_axi_control_ARREADY} = {writes, writes, 1'b1};

  always_ff @(posedge ap_clk) begin
    s_axi_control_BVALID <= writes;
    if (writes && target == 0 && s_axi_control_WDATA[0]) {running, i} <= {1'b1, 6'b0};
    if (writes && target == ADDR_N_DATA_0) n <= s_axi_control_WDATA[5:0];
    if (writes && target >= ADDR_IN_BASE && target <= ADDR_IN_HIGH) in_words[target[6:2]] <= s_axi_control_WDATA;
    if (writes && target >= ADDR_WEIGHTS_BASE && target <= ADDR_WEIGHTS_HIGH) weights[target[7:2]] <= s_axi_control_WDATA;

    s_axi_control_RVALID <= s_axi_control_ARVALID;
    s_axi_control_RDATA  <= {30'b0, done, running};
    if (source >= ADDR_OUT_BASE && source <= ADDR_OUT_HIGH) s_axi_control_RDATA <= out[source[8:3]][32*source[2]+:32];
    if (s_axi_control_ARVALID && source == 0) done <= 0;

    if (running && i == n) {running, done} <= 2'b01;
    else if (running) begin
      out[i] <= out_d0;
      i <= i + 1;
    end
    if (!ap_rst_n) {running, done} <= '0;
  end
endmodule
