// Sharpens an image of packed ARGB pixels, one in each cycle. Red, green and blue become five times the pixel less its
// four neighbours, clamped to 0..255. Alpha, and the pixels on the border, stay as they are.
//
// Two delay lines turn the stream into a pixel's neighbourhood, so the output lags the input by one row.
module sharpen #(
    parameter int WIDTH_BITS = 13  // The widest image has 2**WIDTH_BITS columns.
) (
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

    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,
    input  logic [31:0] s_axis_tdata,
    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic [31:0] m_axis_tdata
);
  // The manifest has a sentence for each.
  localparam logic [1:0] BAD_WIDTH = 1, PARTIAL_ROW = 2, IN_PLACE = 3;

  logic start, done;
  logic [1:0] status;
  logic [31:0] width, pixels;
  logic [63:0] source, destination;

  ferry_control #(
      .WORDS(6)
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
      .arguments({destination, source, pixels, width}),
      .start,
      .done,
      .result(64'b0),
      .status(32'(status))
  );

  logic [31:0] middle_line[2**WIDTH_BITS], upper_line[2**WIDTH_BITS];
  logic [WIDTH_BITS-1:0] head;
  logic [31:0] up, left, centre, right;
  wire  [31:0] down = s_axis_tdata;

  logic running;
  logic [31:0] steps, sent, column;
  // An image with fewer than three columns is all border, and too narrow for the delay lines.
  wire is_narrow = width < 3;
  wire takes = steps < pixels;
  wire gives = is_narrow || steps >= width;
  wire may_step = running && sent < pixels && (!m_axis_tvalid || m_axis_tready);
  wire step = may_step && (!takes || s_axis_tvalid);
  wire is_border = column == 0 || column == width - 1 || sent < width || !takes;
  assign s_axis_tready = may_step && takes;

  function automatic logic [7:0] sharpened(logic [7:0] here, logic [7:0] a, logic [7:0] b, logic [7:0] c, logic [7:0] d);
    logic [11:0] sum;
    sum = 12'(here) * 12'd5 - 12'(a) - 12'(b) - 12'(c) - 12'(d);
    sharpened = sum[11] ? 8'd0 : sum[10:8] != 0 ? 8'd255 : sum[7:0];
  endfunction

  wire [WIDTH_BITS-1:0] middle_tap = head - WIDTH_BITS'(width - 2);
  wire [WIDTH_BITS-1:0] upper_tap = head - WIDTH_BITS'(width - 1);

  always_ff @(posedge ap_clk) begin
    if (step) begin
      middle_line[head] <= down;
      upper_line[head] <= centre;
      right <= middle_line[middle_tap];
      centre <= right;
      left <= centre;
      up <= upper_line[upper_tap];

      m_axis_tdata <= is_narrow ? down : centre;
      if (!is_border) begin
        for (int low = 0; low < 24; low += 8) begin
          m_axis_tdata[low+:8] <= sharpened(centre[low+:8], up[low+:8], down[low+:8], left[low+:8], right[low+:8]);
        end
      end
    end
  end

  always_ff @(posedge ap_clk) begin
    done <= 1'b0;
    if (m_axis_tready) m_axis_tvalid <= 1'b0;
    if (step) begin
      head  <= head + 1;
      steps <= steps + 1;
      if (gives) begin
        m_axis_tvalid <= 1'b1;
        sent <= sent + 1;
        column <= column == width - 1 ? 0 : column + 1;
      end
    end

    if (start) begin
      {head, steps, sent, column} <= '0;
      status <= width == 0 || width > 2 ** WIDTH_BITS ? BAD_WIDTH : source == destination ? IN_PLACE : 2'd0;
      running <= 1'b1;
    end else if (running && (status != 0 || (sent == pixels && !m_axis_tvalid))) begin
      if (status == 0 && column != 0) status <= PARTIAL_ROW;
      running <= 1'b0;
      done <= 1'b1;
    end
    if (!ap_rst_n) {running, m_axis_tvalid} <= '0;
  end
endmodule
