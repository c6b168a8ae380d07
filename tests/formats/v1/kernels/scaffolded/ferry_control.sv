// An AXI4-Lite slave with the ap_ctrl_hs protocol of AMD's tools, and plain 32-bit registers.
//
//   0x00    bit 0 start, bit 1 done (a read clears it), bit 2 idle
//   0x10    result, 64 bits
//   0x18    status: zero, or why the kernel could not do its job
//   0x20..  arguments: word n of `arguments` is at 0x20 + 4n
module ferry_control #(
    parameter int WORDS = 2
) (
    input logic clock,
    input logic reset_n,

    input  logic        awvalid,
    output logic        awready,
    input  logic [11:0] awaddr,
    input  logic        wvalid,
    output logic        wready,
    input  logic [31:0] wdata,
    output logic        bvalid,
    input  logic        bready,
    input  logic        arvalid,
    output logic        arready,
    input  logic [11:0] araddr,
    output logic        rvalid,
    input  logic        rready,
    output logic [31:0] rdata,

    output logic [32*WORDS-1:0] arguments,
    output logic                start,      // For one cycle.
    input  logic                done,       // For one cycle. The result and the status stay until the next start.
    input  logic [        63:0] result,
    input  logic [        31:0] status
);
  logic busy, finished;

  assign awready = awvalid && wvalid && !bvalid;
  assign wready  = awready;
  assign arready = !rvalid;

  always_ff @(posedge clock) begin
    start <= 1'b0;
    if (bready) bvalid <= 1'b0;
    if (awready) begin
      bvalid <= 1'b1;
      if (awaddr == 12'h0 && wdata[0] && !busy) begin
        start <= 1'b1;
        busy  <= 1'b1;
      end
      for (int word = 0; word < WORDS; word++) begin
        if (awaddr == 12'(32 + 4 * word)) arguments[32*word+:32] <= wdata;
      end
    end

    if (rready) rvalid <= 1'b0;
    if (arvalid && arready) begin
      rvalid <= 1'b1;
      case (araddr)
        12'h00: begin
          rdata <= {29'b0, !busy, finished, busy};
          finished <= 1'b0;
        end
        12'h10:  rdata <= result[31:0];
        12'h14:  rdata <= result[63:32];
        12'h18:  rdata <= status;
        default: rdata <= '0;
      endcase
    end

    if (done) begin
      busy <= 1'b0;
      finished <= 1'b1;
    end
    if (!reset_n) {start, busy, finished, bvalid, rvalid} <= '0;
  end
endmodule
