// Makes an array, by a read at an address that spells out its type and size. It has a load's timing: the handle comes
// three cycles later, and the engine stalls until it does.
module ferry_allocator #(
    parameter logic [63:0] ADDRESS = 0  // Without the size.
) (
    input  logic clock,
    input  logic reset,
    input  logic clear,
    input  logic run,
    output logic stall,
    output logic quiet,

    input  logic        enable,
    input  logic [31:0] length,
    input  logic [31:0] rows,    // Plus one, or zero for an array of one dimension.
    output logic [23:0] array,

    // See ferry_axi_port.
    input  logic [ 11:0] id,
    output logic         read_valid,
    input  logic         read_ready,
    output logic [ 86:0] read_request,
    input  logic [525:0] read_reply
);
  logic enabled1;
  logic [63:0] address1, address2;
  logic [23:0] array2;

  assign read_request = {id, address2, 8'd0, 3'd3};
  assign quiet = !stall;

  always_ff @(posedge clock) begin
    if (read_ready) read_valid <= 1'b0;
    if (read_reply[525] && read_reply[524:513] == id) begin
      array2 <= read_reply[63:40];
      stall  <= 1'b0;
    end
    if (run) begin
      enabled1 <= enable;
      address1 <= ADDRESS | {6'b0, rows[23:0], length[27:0], 6'b0};
      address2 <= address1;
      array2 <= '0;
      read_valid <= enabled1;
      stall <= enabled1;
      array <= array2;
    end
    if (clear) enabled1 <= 1'b0;
    if (reset) {read_valid, stall} <= '0;
  end
endmodule
