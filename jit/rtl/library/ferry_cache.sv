// The on-chip copy of one memory, with a port for each load and each store of it in an engine.
//
// A load gives its cell three cycles after its address, or zero if it is not enabled. A store is seen by the loads
// that begin a cycle or more after it. Where the cache cannot keep to that, it stalls the engine.
//
// It is direct-mapped and writes through. A block of an array comes in one burst, and a load that walks through an
// array has the next block fetched before it gets there. Other loads may announce their addresses long before, on
// ports that only prefetch. A block is never fetched while a write to it is on its way.
module ferry_cache #(
    parameter int LOADS = 1,
    parameter int STORES = 1,
    parameter bit IS_WRITTEN = 1,
    parameter int CELL_BITS = 32,
    parameter int CELL_BYTES_LOG = 2,  // In memory. A reference has its handle in the upper bits.
    parameter bit IS_ARRAY = 1,  // Otherwise each object has one cell, at OFFSET.
    parameter logic [39:0] OFFSET = 0,
    parameter int SETS_LOG = 4,
    parameter int BLOCK_LINES_LOG = 0,  // A line is one beat of 64 bytes.
    parameter int OBJECT_SETS_LOG = 0,  // How many sets lie between one object's blocks and the next one's.
    parameter bit SPREADS = 0,  // It sees only every few handles, as one of several lanes does.
    parameter bit BY_THREAD = 0,  // Each thread has two sets, for the block that it reads and the next.
    parameter logic [LOADS-1:0] PREFETCHES = 0,
    parameter logic [LOADS-1:0] ASCENDS = 0,
    parameter logic [LOADS-1:0] DESCENDS = 0
) (
    input  logic clock,
    input  logic reset,
    input  logic clear,       // Empties the ports.
    input  logic invalidate,  // Only while it is quiet.
    input  logic flush,
    input  logic run,
    output logic stall,
    output logic quiet,       // Nothing is on its way to or from memory.

    input  logic [          LOADS-1:0] load_enable,
    input  logic [        LOADS*8-1:0] load_thread,
    input  logic [       LOADS*24-1:0] load_object,
    input  logic [       LOADS*32-1:0] load_index,
    input  logic [       LOADS*32-1:0] load_length,
    output logic [LOADS*CELL_BITS-1:0] load_data,

    input logic [          STORES-1:0] store_enable,
    input logic [       STORES*24-1:0] store_object,
    input logic [       STORES*32-1:0] store_index,
    input logic [STORES*CELL_BITS-1:0] store_data,

    // See ferry_axi_port.
    input  logic [ 11:0] id,
    output logic         read_valid,
    input  logic         read_ready,
    output logic [ 86:0] read_request,
    input  logic [525:0] read_reply,
    output logic         write_valid,
    input  logic         write_ready,
    output logic [651:0] write_request,
    input  logic [ 12:0] write_reply
);
  localparam int LINE_CELLS_LOG = IS_ARRAY ? 6 - CELL_BYTES_LOG : 0;
  localparam int BLOCK_CELLS_LOG = LINE_CELLS_LOG + BLOCK_LINES_LOG;
  localparam int LINE_BITS = CELL_BITS << LINE_CELLS_LOG;
  localparam int PLACE_BITS = SETS_LOG + BLOCK_LINES_LOG;
  // A block RAM leaves time only to pick a quarter of a line. The cell is picked after the next register.
  localparam int PART_CELLS_LOG = IS_ARRAY ? LINE_CELLS_LOG - 2 : 0;
  localparam int PART_BITS = CELL_BITS << PART_CELLS_LOG;
  localparam int EPOCH_BITS = 6;
  localparam int TAG_BITS = EPOCH_BITS + 24 + (IS_ARRAY ? 31 - BLOCK_CELLS_LOG : 0);
  localparam int FILTER_LOG = SETS_LOG < 6 ? SETS_LOG : 6;
  localparam logic [31:0] BLOCK_CELLS = 32'd1 << BLOCK_CELLS_LOG;
  localparam int FIRST_CELL_BIT = 8 * 32'(OFFSET[5:0]) + (8 << CELL_BYTES_LOG) - CELL_BITS;

  localparam int QUEUE_LOG = PREFETCHES != 0 ? 5 : 1;

  // A tag counts only in the epoch that wrote it, so invalidating takes one cycle. Epoch 0 is never current.
  logic [EPOCH_BITS-1:0] epoch;
  (* ram_style = "distributed" *) logic [TAG_BITS-1:0] tags[1 << SETS_LOG];
  // Asking for a block flips the one, and its arrival the other. So it is on its way while they differ.
  (* ram_style = "distributed" *) logic asked[1 << SETS_LOG], answered[1 << SETS_LOG];
  logic [LINE_BITS-1:0] lines[1 << PLACE_BITS];

  // The last term keeps blocks that are a power of two apart out of each other's way.
  function automatic logic [SETS_LOG-1:0] set_of(input logic [23:0] handle, input logic [31:0] index);
    set_of = SETS_LOG'({8'd0, SPREADS ? handle ^ handle >> 3 : handle} << OBJECT_SETS_LOG) +
        SETS_LOG'(index >> BLOCK_CELLS_LOG) + SETS_LOG'(index >> (BLOCK_CELLS_LOG + SETS_LOG));
  endfunction

  function automatic logic [TAG_BITS-1:0] tag_of(input logic [EPOCH_BITS-1:0] now, input logic [23:0] handle,
                                                 input logic [31:0] index);
    tag_of = TAG_BITS'({index >> BLOCK_CELLS_LOG, handle, now});
  endfunction

  function automatic logic [PLACE_BITS-1:0] place_of(input logic [SETS_LOG-1:0] set, input logic [31:0] index);
    place_of = PLACE_BITS'(32'(set) << BLOCK_LINES_LOG | (index & (BLOCK_CELLS - 1)) >> LINE_CELLS_LOG);
  endfunction

  logic sweeping;  // It is erasing the tags, after a reset or the last epoch.
  logic begins_fill, takes_beat;
  assign takes_beat = read_reply[525] && read_reply[524:513] == id;

  // --- Loads. In stage 1 a load looks for its cell. In stage 2 it has it, or it stalls and looks again. ---

  localparam int ADDRESS_BITS = SETS_LOG + 24 + 32 + 32;  // {set, object, index, length}
  logic [LOADS-1:0] misses, wants, served, advances, has_address;
  logic [LOADS*ADDRESS_BITS-1:0] addresses;

  for (genvar port = 0; port < LOADS; port++) begin : loads
    logic enabled1, enabled2, hits2, absent2, is_used, is_tagged, is_coming;
    logic [SETS_LOG-1:0] set1, set2, set;
    logic [23:0] object1, object2;
    logic [31:0] index1, index2, index, length1, length2;
    logic [LINE_BITS-1:0] line2;
    logic [PART_BITS-1:0] part3;
    logic [3:0] cell3;

    assign misses[port] = enabled2 && !hits2;
    assign wants[port] = misses[port] && absent2;
    assign is_tagged = !sweeping && tags[set] == tag_of(epoch, misses[port] ? object2 : object1, index);
    assign is_coming = sweeping || asked[set] != answered[set];
    assign advances[port] = misses[port] || (run && enabled1);
    assign set = misses[port] ? set2 : set1;
    assign index = misses[port] ? index2 : index1;
    assign addresses[port*ADDRESS_BITS+:ADDRESS_BITS] = {set2, object2, index2, length2};
    assign has_address[port] = is_used;
    assign load_data[port*CELL_BITS+:CELL_BITS] = part3[(IS_ARRAY ? 32'(cell3[PART_CELLS_LOG-(IS_ARRAY ? 1 : 0):0]) : 0)*CELL_BITS+:CELL_BITS];

    always_ff @(posedge clock) begin
      if (advances[port]) begin
        // A prefetch gives up rather than wait for anything but its turn.
        hits2 <= PREFETCHES[port] ? is_tagged || is_coming || served[port] : is_tagged && !is_coming;
        absent2 <= !is_tagged && !is_coming;
        if (!PREFETCHES[port]) line2 <= lines[place_of(set, index)];
      end
      if (run) begin
        enabled1 <= load_enable[port];
        object1 <= load_object[port*24+:24];
        index1 <= load_index[port*32+:32];
        length1 <= load_length[port*32+:32];
        set1 <= BY_THREAD ? SETS_LOG'({load_thread[port*8+:8], load_index[port*32+BLOCK_CELLS_LOG]}) :
            set_of(load_object[port*24+:24], load_index[port*32+:32]);
        enabled2 <= enabled1;
        if (enabled1) begin
          set2 <= set1;
          object2 <= object1;
          index2 <= index1;
          length2 <= length1;
          is_used <= 1'b1;
        end
        part3 <= enabled2 && !PREFETCHES[port] ? line2[(IS_ARRAY ? 32'(index2[PART_CELLS_LOG+:2]) : 0)*PART_BITS+:PART_BITS] : '0;
        cell3 <= index2[3:0];
      end
      if (clear) {enabled1, enabled2} <= '0;
      if (clear || invalidate) is_used <= 1'b0;
    end
  end

  // --- Stores. One takes effect in each cycle, but not while an earlier load may still need the old value. ---

  logic stores_wait, commits, has_writes;
  logic [SETS_LOG-1:0] store_set;
  logic [23:0] stored_object;
  logic [31:0] stored_index;
  logic [CELL_BITS-1:0] stored_data;
  logic [STORES-1:0] pending;
  logic [(1<<FILTER_LOG)-1:0] may_be_written;  // By the low bits of the set.
  logic wants_flush;

  if (IS_WRITTEN) begin : stores
    localparam int STORE_BITS = SETS_LOG + 24 + 32 + CELL_BITS;
    logic [STORES*STORE_BITS-1:0] held;
    logic has_room;

    always_comb begin
      {store_set, stored_object, stored_index, stored_data} = held[(STORES-1)*STORE_BITS+:STORE_BITS];
      for (int port = STORES - 2; port >= 0; port--) begin
        if (pending[port]) {store_set, stored_object, stored_index, stored_data} = held[port*STORE_BITS+:STORE_BITS];
      end
    end
    assign commits = pending != 0 && has_room && misses == 0 && !takes_beat &&
        (sweeping || asked[store_set] == answered[store_set]);
    assign stores_wait = pending != 0 && (!commits || (pending & (pending - 1'b1)) != 0);

    always_ff @(posedge clock) begin
      if (commits) pending <= pending & (pending - 1'b1);
      if (run) begin
        pending <= store_enable;
        for (int port = 0; port < STORES; port++) begin
          held[port*STORE_BITS+:STORE_BITS] <= {
            set_of(store_object[port*24+:24], store_index[port*32+:32]),
            store_object[port*24+:24],
            store_index[port*32+:32],
            store_data[port*CELL_BITS+:CELL_BITS]
          };
        end
      end
      if (clear) pending <= '0;
      if (commits) may_be_written <= may_be_written | (1 << FILTER_LOG)'(1) << store_set[FILTER_LOG-1:0];
      else if (!has_writes) may_be_written <= '0;
    end

    ferry_write_buffer #(
        .CELL_BITS(CELL_BITS),
        .CELL_BYTES_LOG(CELL_BYTES_LOG),
        .IS_ARRAY(IS_ARRAY),
        .OFFSET(OFFSET)
    ) buffer (
        .clock(clock),
        .reset(reset),
        .flush(flush || wants_flush),
        .has_room(has_room),
        .has_writes(has_writes),
        .writes(commits),
        .handle(stored_object),
        .index(stored_index),
        .data(stored_data),
        .id(id),
        .write_valid(write_valid),
        .write_ready(write_ready),
        .write_request(write_request),
        .write_reply(write_reply)
    );
  end else begin : no_stores
    assign {stores_wait, commits, has_writes, pending, may_be_written} = '0;
    assign {store_set, stored_object, stored_index, stored_data, write_valid, write_request} = '0;
  end

  // --- Reading ahead. It visits the loads in turn, and works out the block after the one that each is in. ---

  logic wants_ahead;
  logic [SETS_LOG-1:0] ahead_set;
  logic [23:0] ahead_object;
  logic [31:0] ahead_index, ahead_length;

  if ((ASCENDS | DESCENDS) != 0) begin : ahead
    logic [LOADS-1:0] turn;
    logic has_next, is_inside, is_absent;
    logic [SETS_LOG-1:0] other_set, sought_set;
    logic [23:0] next_object, sought_object;
    logic [31:0] next_index, next_length, sought_index, sought_length;

    always_ff @(posedge clock) begin
      turn <= reset || turn[LOADS-1] ? LOADS'(1) : turn << 1;
      has_next <= (turn & has_address & (ASCENDS | DESCENDS)) != 0;
      for (int port = 0; port < LOADS; port++) begin
        if (turn[port] && (ASCENDS[port] || DESCENDS[port])) begin
          other_set <= addresses[port*ADDRESS_BITS+88+:SETS_LOG] ^ 1;
          next_object <= addresses[port*ADDRESS_BITS+64+:24];
          next_index <= (addresses[port*ADDRESS_BITS+32+:32] & -BLOCK_CELLS) + (ASCENDS[port] ? BLOCK_CELLS : -BLOCK_CELLS);
          next_length <= addresses[port*ADDRESS_BITS+:32];
        end
      end

      is_inside <= has_next && next_index < next_length;
      sought_set <= BY_THREAD ? other_set : set_of(next_object, next_index);
      {sought_object, sought_index, sought_length} <= {next_object, next_index, next_length};

      is_absent <= is_inside && !sweeping && asked[sought_set] == answered[sought_set] &&
          tags[sought_set] != tag_of(epoch, sought_object, sought_index);
      {ahead_set, ahead_object, ahead_index, ahead_length} <= {sought_set, sought_object, sought_index, sought_length};
      if (clear || invalidate) {has_next, is_inside, is_absent} <= '0;
    end
    assign wants_ahead = is_absent && !flush && !invalidate && !may_be_written[ahead_set[FILTER_LOG-1:0]] &&
        !(pending != 0 && store_set == ahead_set);
  end else begin : not_ahead
    assign {wants_ahead, ahead_set, ahead_object, ahead_index, ahead_length} = '0;
  end

  // --- Filling. The replies come in the order of the requests. ---

  logic [SETS_LOG-1:0] wanted_set, swept_set, fill_set;
  logic [23:0] wanted_object, asked_object;
  logic [31:0] wanted_index, wanted_length, asked_index, asked_length, lines_left;
  logic [7:0] last_line, fill_line;
  logic [SETS_LOG-1:0] queue[1 << QUEUE_LOG];
  logic [QUEUE_LOG:0] head, tail;
  logic [LOADS-1:0] first_want;
  logic is_unwritten, is_measuring, ends_fill;

  always_comb begin
    {wanted_set, wanted_object, wanted_index, wanted_length} = {ahead_set, ahead_object, ahead_index, ahead_length};
    for (int port = LOADS - 1; port >= 0; port--) begin
      if (wants[port]) {wanted_set, wanted_object, wanted_index, wanted_length} = addresses[port*ADDRESS_BITS+:ADDRESS_BITS];
    end
  end
  assign is_unwritten = !may_be_written[wanted_set[FILTER_LOG-1:0]];
  // While a request is measured, the other loads look again, and so see it.
  assign begins_fill = !is_measuring && !read_valid && !sweeping && (head ^ tail) != 1 << QUEUE_LOG &&
      (misses != 0 ? wants != 0 && is_unwritten : wants_ahead);
  assign first_want = wants & -wants;
  assign served = begins_fill || !is_unwritten ? first_want : '0;
  assign ends_fill = takes_beat && read_reply[512];
  assign fill_set = queue[head[QUEUE_LOG-1:0]];
  assign lines_left = (asked_length + ~asked_index) >> LINE_CELLS_LOG;
  assign read_request = {
    id,
    asked_object,
    IS_ARRAY ? 40'(asked_index) << CELL_BYTES_LOG : OFFSET,
    IS_ARRAY ? last_line : 8'd0,
    IS_ARRAY ? 3'd6 : 3'(CELL_BYTES_LOG)
  };
  assign stall = misses != 0 || stores_wait;
  assign quiet = head == tail && !has_writes && misses == 0 && pending == 0;

  always_ff @(posedge clock) begin
    wants_flush <= (first_want & ~PREFETCHES) != 0 && !is_unwritten;
    is_measuring <= begins_fill;
    if (read_ready) read_valid <= 1'b0;
    if (begins_fill) begin
      queue[tail[QUEUE_LOG-1:0]] <= wanted_set;
      tail <= tail + 1'b1;
      asked_object <= wanted_object;
      asked_index <= wanted_index & -BLOCK_CELLS;
      asked_length <= wanted_length;
    end
    if (is_measuring) begin
      last_line  <= lines_left >> BLOCK_LINES_LOG != 0 ? 8'((1 << BLOCK_LINES_LOG) - 1) : 8'(lines_left);
      read_valid <= 1'b1;
    end
    if (takes_beat) fill_line <= ends_fill ? '0 : fill_line + 1'b1;
    if (ends_fill) head <= head + 1'b1;

    if (sweeping || begins_fill) begin
      tags[sweeping ? swept_set : wanted_set]  <= tag_of(sweeping ? '0 : epoch, wanted_object, wanted_index);
      asked[sweeping ? swept_set : wanted_set] <= !sweeping && !asked[wanted_set];
    end
    if (sweeping || ends_fill) answered[sweeping ? swept_set : fill_set] <= !sweeping && !answered[fill_set];
    if (sweeping) begin
      swept_set <= swept_set + 1'b1;
      sweeping  <= swept_set != '1;
    end else if (invalidate) begin
      epoch <= epoch + 1'b1;
    end
    if (reset || (invalidate && epoch == '1)) begin
      epoch <= 1;
      sweeping <= 1'b1;
      swept_set <= '0;
    end
    if (reset) {is_measuring, read_valid, head, tail, fill_line} <= '0;
  end

  logic [PLACE_BITS-1:0] written_place;
  logic updates;
  assign written_place = takes_beat ? place_of(fill_set, 32'(fill_line) << LINE_CELLS_LOG) : place_of(store_set, stored_index);
  assign updates = commits && tags[store_set] == tag_of(epoch, stored_object, stored_index);

  if (!IS_WRITTEN && LINE_BITS == 512) begin : whole_lines
    always_ff @(posedge clock) if (takes_beat) lines[written_place] <= read_reply[511:0];
  end else begin : single_cells
    for (genvar lane = 0; lane < 1 << LINE_CELLS_LOG; lane++) begin : lanes
      always_ff @(posedge clock) begin
        if (takes_beat || (updates && (stored_index & ((1 << LINE_CELLS_LOG) - 1)) == lane)) begin
          lines[written_place][lane*CELL_BITS+:CELL_BITS] <=
              takes_beat ? read_reply[FIRST_CELL_BIT+(lane<<(CELL_BYTES_LOG+3))+:CELL_BITS] : stored_data;
        end
      end
    end
  end
endmodule
