// Merges the stores to one line into one beat with strobes. It keeps many lines open, since threads take turns, and
// sends one when another needs its slot. See ferry_cache for the parameters.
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

  localparam int SLOTS_LOG = 5;

  logic [(1<<SLOTS_LOG)-1:0] is_open;
  (* ram_style = "distributed" *) logic [57:0] open_lines[1 << SLOTS_LOG];
  (* ram_style = "distributed" *) logic [CELLS-1:0] open_marks[1 << SLOTS_LOG];
  logic [CELLS*CELL_BITS-1:0] open_cells;  // Of the slot.
  logic [SLOTS_LOG-1:0] first_open, slot;
  logic [57:0] line;
  logic is_storing, is_flushing, closes;
  logic [31:0] place;
  logic [CELL_BITS-1:0] stored;

  logic [57:0] queued_lines[4];
  logic [CELLS-1:0] queued_marks[4];
  logic [CELLS*CELL_BITS-1:0] queued_cells[4];
  logic [2:0] head, tail;
  logic [7:0] unanswered;

  ferry_encoder #(.LOG(SLOTS_LOG)) encoder (
      .one_hot(is_open & -is_open),
      .number (first_open)
  );

  // A store takes effect a cycle after it is made, so the queue must have room for two.
  assign has_room = 3'(tail - head) < 3;
  assign closes = is_open[slot] && (is_storing ? line != open_lines[slot] : is_flushing);
  assign write_valid = head != tail && !unanswered[7];
  assign has_writes = is_storing || is_open != 0 || head != tail || unanswered != 0;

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

  for (genvar lane = 0; lane < CELLS; lane++) begin : lanes
    (* ram_style = "distributed" *) logic [CELL_BITS-1:0] column[1 << SLOTS_LOG];
    assign open_cells[lane*CELL_BITS+:CELL_BITS] = column[slot];
    always_ff @(posedge clock) if (is_storing && place == lane) column[slot] <= stored;
  end

  always_ff @(posedge clock) begin
    is_storing  <= writes;
    is_flushing <= flush && has_room && !writes;
    if (writes) begin
      line <= {handle, IS_ARRAY ? 34'(index[30:0]) >> CELLS_LOG : OFFSET[39:6]};
      slot <= SLOTS_LOG'(5 * {8'd0, handle ^ handle >> 3}) + SLOTS_LOG'(index >> CELLS_LOG) + SLOTS_LOG'(index >> (CELLS_LOG + SLOTS_LOG));
      place <= index & (CELLS - 1);
      stored <= data;
    end else if (flush) begin
      slot <= first_open;
    end
    if (closes) begin
      queued_lines[tail[1:0]] <= open_lines[slot];
      queued_marks[tail[1:0]] <= open_marks[slot];
      queued_cells[tail[1:0]] <= open_cells;
      tail <= tail + 1'b1;
    end
    if (is_storing) begin
      open_lines[slot] <= line;
      open_marks[slot] <= (is_open[slot] && !closes ? open_marks[slot] : '0) | CELLS'(1) << place;
    end
    if (is_storing || closes) is_open <= is_storing ? is_open | 32'd1 << slot : is_open & ~(32'd1 << slot);
    if (write_valid && write_ready) head <= head + 1'b1;
    unanswered <= unanswered + 8'(write_valid && write_ready) - 8'(write_reply == {1'b1, id});
    if (reset) {is_storing, is_flushing, is_open, head, tail, unanswered} <= '0;
  end
endmodule
