// Merges the stores to one line into one beat with strobes, and sends the beats in order. See ferry_cache for the
// parameters.
module ferry_write_buffer #(
    parameter int CELL_BITS = 32,
    parameter int CELL_BYTES_LOG = 2,
    parameter bit IS_ARRAY = 1,
    parameter logic [39:0] OFFSET = 0
) (
    input  logic clock,
    input  logic reset,
    input  logic flush,
    output logic has_room,
    output logic has_writes, // Some have not been acknowledged.

    input logic                 writes,
    input logic [         23:0] handle,
    input logic [         31:0] index,
    input logic [CELL_BITS-1:0] data,

    input  logic [ 11:0] id,
    output logic         write_valid,
    input  logic         write_ready,
    output logic [651:0] write_request,
    input  logic [ 12:0] write_reply
);
  localparam int CELLS_LOG = IS_ARRAY ? 6 - CELL_BYTES_LOG : 0;
  localparam int CELLS = 1 << CELLS_LOG;
  localparam int CELL_BYTES = 1 << CELL_BYTES_LOG;
  localparam int FIRST_BYTE = 32'(OFFSET[5:0]);

  logic is_open, closes;
  logic [57:0] line, open_line;
  logic [CELLS-1:0] is_written;
  logic [CELLS*CELL_BITS-1:0] open_cells;

  logic [57:0] queued_lines[4];
  logic [CELLS-1:0] queued_marks[4];
  logic [CELLS*CELL_BITS-1:0] queued_cells[4];
  logic [2:0] head, tail;
  logic [7:0] unanswered;

  assign line = {handle, IS_ARRAY ? 34'(index[30:0]) >> CELLS_LOG : OFFSET[39:6]};
  assign has_room = (head ^ tail) != 3'b100;
  assign closes = is_open && has_room && (writes ? line != open_line : flush);
  assign write_valid = head != tail && !unanswered[7];
  assign has_writes = is_open || head != tail || unanswered != 0;

  logic [CELLS-1:0] marks;
  logic [CELLS*CELL_BITS-1:0] cells;
  logic [63:0] strobes;
  logic [511:0] beat;
  assign marks = queued_marks[head[1:0]];
  assign cells = queued_cells[head[1:0]];
  assign write_request = {id, queued_lines[head[1:0]], 6'b0, strobes, beat};

  always_comb begin
    strobes = '0;
    for (int lane = 0; lane < CELLS; lane++) strobes[FIRST_BYTE+lane*CELL_BYTES+:CELL_BYTES] = {CELL_BYTES{marks[lane]}};
  end
  if (CELLS * CELL_BITS == 512) begin : whole_beat
    assign beat = cells;
  end else begin : spread_cells
    always_comb begin
      beat = '0;
      for (int lane = 0; lane < CELLS; lane++) begin
        beat[8*(FIRST_BYTE+(lane+1)*CELL_BYTES)-CELL_BITS+:CELL_BITS] = cells[lane*CELL_BITS+:CELL_BITS];
      end
    end
  end

  always_ff @(posedge clock) begin
    if (closes) begin
      queued_lines[tail[1:0]] <= open_line;
      queued_marks[tail[1:0]] <= is_written;
      queued_cells[tail[1:0]] <= open_cells;
      tail <= tail + 1'b1;
      is_open <= 1'b0;
    end
    if (writes) begin
      is_open <= 1'b1;
      open_line <= line;
      is_written <= (is_open && !closes ? is_written : '0) | CELLS'(1) << (index & (CELLS - 1));
      for (int lane = 0; lane < CELLS; lane++) begin
        if ((index & (CELLS - 1)) == lane) open_cells[lane*CELL_BITS+:CELL_BITS] <= data;
      end
    end
    if (write_valid && write_ready) head <= head + 1'b1;
    unanswered <= unanswered + 8'(write_valid && write_ready) - 8'(write_reply == {1'b1, id});
    if (reset) {is_open, head, tail, unanswered} <= '0;
  end
endmodule
