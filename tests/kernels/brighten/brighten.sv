// dst[i] = src[i] + amount, for bytes. It is laid out as an HLS tool would: two masters, names in capitals, registers
// from 0x10 with a spare word after each, and ap_ctrl_chain. Its write data comes before the write address.
module brighten #(
    parameter int BITS = 32,
    parameter int ADDRESS_BITS = 64
) (
    input logic ap_clk,
    input logic ap_rst_n,

    input  logic        s_axi_control_AWVALID,
    output logic        s_axi_control_AWREADY,
    input  logic [ 5:0] s_axi_control_AWADDR,
    input  logic        s_axi_control_WVALID,
    output logic        s_axi_control_WREADY,
    input  logic [31:0] s_axi_control_WDATA,
    output logic        s_axi_control_BVALID,
    input  logic        s_axi_control_ARVALID,
    output logic        s_axi_control_ARREADY,
    input  logic [ 5:0] s_axi_control_ARADDR,
    output logic        s_axi_control_RVALID,
    output logic [31:0] s_axi_control_RDATA,

    output logic                    m_axi_gmem0_ARVALID,
    input  logic                    m_axi_gmem0_ARREADY,
    output logic [ADDRESS_BITS-1:0] m_axi_gmem0_ARADDR,
    output logic [             7:0] m_axi_gmem0_ARLEN,
    input  logic                    m_axi_gmem0_RVALID,
    output logic                    m_axi_gmem0_RREADY,
    input  logic [        BITS-1:0] m_axi_gmem0_RDATA,
    input  logic                    m_axi_gmem0_RLAST,

    output logic                    m_axi_gmem1_AWVALID,
    input  logic                    m_axi_gmem1_AWREADY,
    output logic [ADDRESS_BITS-1:0] m_axi_gmem1_AWADDR,
    output logic [             7:0] m_axi_gmem1_AWLEN,
    output logic                    m_axi_gmem1_WVALID,
    input  logic                    m_axi_gmem1_WREADY,
    output logic [        BITS-1:0] m_axi_gmem1_WDATA,
    output logic [      BITS/8-1:0] m_axi_gmem1_WSTRB,
    output logic                    m_axi_gmem1_WLAST,
    input  logic                    m_axi_gmem1_BVALID
);
  localparam int BYTES = BITS / 8;
  localparam logic [5:0]
      ADDR_AP_CTRL = 6'h00,
      ADDR_DST_R_DATA_0 = 6'h10,
      ADDR_DST_R_DATA_1 = 6'h14,
      ADDR_SRC_DATA_0 = 6'h1c,
      ADDR_SRC_DATA_1 = 6'h20,
      ADDR_SIZE_DATA_0 = 6'h28,
      ADDR_AMOUNT_DATA_0 = 6'h30;

  enum logic [2:0] {IDLE, ASK, COPY, ADDRESS, RESPONSE, DONE} state;
  logic [63:0] src, dst;
  logic [31:0] size, burst_start, position;
  logic [7:0] amount;
  wire [31:0] beats_left = (size - burst_start + BYTES - 1) / BYTES;

  assign s_axi_control_AWREADY = s_axi_control_AWVALID && s_axi_control_WVALID;
  assign s_axi_control_WREADY = s_axi_control_AWREADY;
  assign s_axi_control_ARREADY = 1'b1;

  assign m_axi_gmem0_ARVALID = state == ASK && burst_start < size;
  assign m_axi_gmem0_ARADDR = ADDRESS_BITS'(src + 64'(burst_start));
  assign m_axi_gmem0_ARLEN = beats_left < 16 ? 8'(beats_left - 1) : 8'd15;
  assign m_axi_gmem0_RREADY = m_axi_gmem1_WREADY;
  assign m_axi_gmem1_WVALID = m_axi_gmem0_RVALID;
  assign m_axi_gmem1_WLAST = m_axi_gmem0_RLAST;
  assign m_axi_gmem1_AWVALID = state == ADDRESS;
  assign m_axi_gmem1_AWADDR = ADDRESS_BITS'(dst + 64'(burst_start));
  assign m_axi_gmem1_AWLEN = m_axi_gmem0_ARLEN;
  for (genvar lane = 0; lane < BYTES; lane++) begin : lanes
    assign m_axi_gmem1_WDATA[8*lane+:8] = m_axi_gmem0_RDATA[8*lane+:8] + amount;
    assign m_axi_gmem1_WSTRB[lane] = position + lane < size;
  end

  always_ff @(posedge ap_clk) begin
    s_axi_control_BVALID <= s_axi_control_AWREADY;
    s_axi_control_RVALID <= s_axi_control_ARVALID;
    s_axi_control_RDATA  <= {30'b0, s_axi_control_ARADDR == ADDR_AP_CTRL && state == DONE, 1'b0};
    if (s_axi_control_AWREADY) begin
      case (s_axi_control_AWADDR)
        ADDR_AP_CTRL: begin
          {burst_start, position} <= '0;
          if (s_axi_control_WDATA[0] && state == IDLE) state <= ASK;
          if (s_axi_control_WDATA[4] && state == DONE) state <= IDLE;
        end
        ADDR_DST_R_DATA_0: dst[31:0] <= s_axi_control_WDATA;
        ADDR_DST_R_DATA_1: dst[63:32] <= s_axi_control_WDATA;
        ADDR_SRC_DATA_0: src[31:0] <= s_axi_control_WDATA;
        ADDR_SRC_DATA_1: src[63:32] <= s_axi_control_WDATA;
        ADDR_SIZE_DATA_0: size <= s_axi_control_WDATA;
        ADDR_AMOUNT_DATA_0: amount <= s_axi_control_WDATA[7:0];
        default: ;
      endcase
    end

    if (state == ASK) state <= burst_start >= size ? DONE : m_axi_gmem0_ARREADY ? COPY : ASK;
    if (m_axi_gmem1_WVALID && m_axi_gmem1_WREADY) begin
      position <= position + BYTES;
      if (m_axi_gmem1_WLAST) state <= ADDRESS;
    end
    if (state == ADDRESS && m_axi_gmem1_AWREADY) state <= RESPONSE;
    if (m_axi_gmem1_BVALID) {state, burst_start} <= {ASK, position};
    if (!ap_rst_n) state <= IDLE;
  end
endmodule
