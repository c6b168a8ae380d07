// Between a kernel's caches and its AXI4 master. Each cache has an id, and all of them hear every reply.
module ferry_axi_port (
    input logic clock,
    input logic reset,

    input  logic         read_valid,
    output logic         read_ready,
    input  logic [ 86:0] read_request,   // {id, address, beats - 1, log2 of a beat's bytes}
    output logic [525:0] read_reply,     // {valid, id, last, data}
    input  logic         write_valid,
    output logic         write_ready,
    input  logic [651:0] write_request,  // {id, address, strobes, data}, of one beat
    output logic [ 12:0] write_reply,    // {valid, id}

    output logic         arvalid,
    input  logic         arready,
    output logic [ 11:0] arid,
    output logic [ 63:0] araddr,
    output logic [  7:0] arlen,
    output logic [  2:0] arsize,
    output logic [  1:0] arburst,
    input  logic         rvalid,
    output logic         rready,
    input  logic [ 11:0] rid,
    input  logic         rlast,
    input  logic [511:0] rdata,
    output logic         awvalid,
    input  logic         awready,
    output logic [ 11:0] awid,
    output logic [ 63:0] awaddr,
    output logic [  7:0] awlen,
    output logic [  2:0] awsize,
    output logic [  1:0] awburst,
    output logic         wvalid,
    input  logic         wready,
    output logic         wlast,
    output logic [ 63:0] wstrb,
    output logic [511:0] wdata,
    input  logic         bvalid,
    output logic         bready,
    input  logic [ 11:0] bid
);
  localparam logic [1:0] INCR = 2'b01;
  logic has_sent_address, has_sent_data;

  assign {arvalid, read_ready, arburst, rready} = {read_valid, arready, INCR, 1'b1};
  assign {arid, araddr, arlen, arsize} = read_request;
  assign {awid, awaddr, wstrb, wdata} = write_request;
  assign {awlen, awsize, awburst, wlast, bready} = {8'd0, 3'd6, INCR, 2'b11};
  assign awvalid = write_valid && !has_sent_address;
  assign wvalid = write_valid && !has_sent_data;
  assign write_ready = (has_sent_address || awready) && (has_sent_data || wready);

  always_ff @(posedge clock) begin
    read_reply[525] <= rvalid && !reset;
    if (rvalid) read_reply[524:0] <= {rid, rlast, rdata};
    write_reply <= {bvalid && !reset, bid};
    has_sent_address <= write_valid && !write_ready && (has_sent_address || awready) && !reset;
    has_sent_data <= write_valid && !write_ready && (has_sent_data || wready) && !reset;
  end
endmodule
