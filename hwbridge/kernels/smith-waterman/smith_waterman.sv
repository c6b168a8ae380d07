// The best local alignment score of `a` and `b`, for sequences of any length.
//
// `a` is cut into stripes of ELEMENTS residues, each of which loads its rows of the matrix into the systolic array.
// `b` is cut into blocks that fit on chip, and streams through once for each stripe. The scores along a stripe's lower
// edge are the next stripe's input; they stay on chip if `b` is one block, and else go through scratch memory.
//
// First both sequences are scanned, to learn which part of the matrix they need and to check that it is there.
// Then each residue of `a` reads its row through the MMU, one read at a time. With MATRIX_ON_CHIP, the rows in use are
// read once, all in flight together.
module smith_waterman #(
    parameter int ELEMENTS = 32,  // A power of two from 8 to 256.
    parameter int SCORE_BITS = 24,  // 17 to 32. The top one only shows overflow.
    parameter int MATRIX_ON_CHIP = 0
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

    output logic        m_axi_arvalid,
    input  logic        m_axi_arready,
    output logic [63:0] m_axi_araddr,
    output logic [ 7:0] m_axi_arlen,
    input  logic        m_axi_rvalid,
    output logic        m_axi_rready,
    input  logic [63:0] m_axi_rdata,
    input  logic        m_axi_rlast,
    output logic        m_axi_awvalid,
    input  logic        m_axi_awready,
    output logic [63:0] m_axi_awaddr,
    output logic [ 7:0] m_axi_awlen,
    output logic        m_axi_wvalid,
    input  logic        m_axi_wready,
    output logic [63:0] m_axi_wdata,
    output logic        m_axi_wlast,
    input  logic        m_axi_bvalid,
    output logic        m_axi_bready
);
  localparam logic [31:0] BLOCK = 512;  // Residues. Their edge is two bursts of 256 beats.
  localparam logic [63:0] LENGTH_OFFSET = 64'h80_0000_0000;
  localparam int ELEMENT_BITS = $clog2(ELEMENTS);

  // The manifest has a sentence for each.
  localparam logic [2:0] OVERFLOW = 1, NEGATIVE_RESIDUE = 2, SHORT_ROW = 3, WIDE_PAIR_SCORE = 4, BAD_PENALTY = 5;

  typedef enum logic [3:0] {
    IDLE,
    SCAN_A,
    SCAN_B,
    READ_ROW_ADDRESSES,
    CHECK_ROW_LENGTHS,
    CACHE_ROWS,
    READ_STRIPE,
    LOAD_ROWS,
    READ_BLOCK,
    READ_EDGE,
    COMPUTE,
    WRITE_EDGE,
    ADVANCE
  } state_t;
  state_t state;

  logic start, done;
  logic [2:0] status;
  logic [SCORE_BITS-1:0] best;
  logic [63:0] a, b, matrix, edge_memory;
  logic [31:0] a_length, b_length, open, extend;

  ferry_control #(
      .WORDS(12)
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
      .arguments({extend, open, b_length, a_length, edge_memory, matrix, b, a}),
      .start,
      .done,
      .result(64'(best)),
      .status(32'(status))
  );

  // What the scans find.
  logic [127:0] is_in_a;
  logic [6:0] largest_in_a, largest_in_b;

  logic [63:0] row_addresses[128];
  logic [31:0] row_cache[MATRIX_ON_CHIP != 0 ? 128 * 64 : 1];
  logic [63:0] stripe[ELEMENTS/8];
  logic [63:0] block[BLOCK/8];
  logic [2*SCORE_BITS-1:0] edge_scores[BLOCK];

  logic [31:0] stripe_start, block_start;
  logic [31:0] stripe_size, block_size;
  assign stripe_size = a_length - stripe_start < ELEMENTS ? a_length - stripe_start : ELEMENTS;
  assign block_size  = b_length - block_start < BLOCK ? b_length - block_start : BLOCK;
  wire is_first_stripe = stripe_start == 0;
  wire is_last_stripe = stripe_start + stripe_size == a_length;
  wire is_last_block = block_start + block_size == b_length;
  wire is_one_block = b_length <= BLOCK;

  // Each state counts what it has asked for and what it has got, from zero.
  logic [31:0] asked, got;
  logic [5:0] pair;  // Of the row that is arriving.
  logic is_entering;

  // A range of memory being read, in bursts of 256 beats. Long ranges start at multiples of 2 KB, so no burst crosses
  // a 4 KB boundary.
  logic [31:0] beats_to_ask;
  assign m_axi_arvalid = beats_to_ask != 0;
  assign m_axi_arlen   = beats_to_ask < 256 ? 8'(beats_to_ask - 1) : 8'd255;

  // The next residue from `from` on that occurs in `a`, or 128.
  function automatic logic [31:0] next_in_a(logic [31:0] from);
    next_in_a = 128;
    for (int residue = 127; residue >= 0; residue--) begin
      if (is_in_a[residue] && residue >= from) next_in_a = residue;
    end
  endfunction

  function automatic logic fits_16_bits(logic [31:0] value);
    fits_16_bits = value + 32'h8000 < 32'h10000;
  endfunction

  logic clear, load, step, valid_in, valid_out;
  logic [ELEMENT_BITS-1:0] load_element;
  logic [5:0] load_pair;
  logic [31:0] load_scores;
  logic [6:0] residue_in;
  logic [SCORE_BITS-1:0] score_in, gap_in, score_out, gap_out, best_out;

  systolic_array #(
      .ELEMENTS  (ELEMENTS),
      .SCORE_BITS(SCORE_BITS)
  ) array (
      .clock (ap_clk),
      .open  (open[14:0]),
      .extend(extend[14:0]),
      .*
  );

  wire [31:0] row_beats = 32'(largest_in_b[6:1]) + 1;
  wire [ 6:0] stripe_residue = stripe[(got/8)%(ELEMENTS/8)][8*got[2:0]+:7];
  wire [2*SCORE_BITS-1:0] edge_out = edge_scores[got[8:0]];

  assign step = state == COMPUTE;
  assign m_axi_rready = 1'b1;
  assign m_axi_bready = 1'b1;
  assign m_axi_wdata = 64'(edge_out);
  assign m_axi_wvalid = state == WRITE_EDGE && got < block_size;
  assign m_axi_wlast = got[7:0] == 8'd255 || got + 1 == block_size;
  assign m_axi_awvalid = state == WRITE_EDGE && asked < block_size;
  assign m_axi_awaddr = edge_memory + 8 * 64'({32'b0, block_start + asked});
  assign m_axi_awlen = block_size - asked < 256 ? 8'(block_size - asked - 1) : 8'd255;

  task automatic enter(state_t next);
    state <= next;
    is_entering <= 1'b1;
    asked <= 0;
    got <= 0;
    pair <= 0;
  endtask

  task automatic read(logic [63:0] address, logic [31:0] beats);
    m_axi_araddr <= address;
    beats_to_ask <= beats;
  endtask

  task automatic finish;
    done <= 1'b1;
    enter(IDLE);
  endtask

  always_ff @(posedge ap_clk) begin : sequencer
    logic [7:0] residue;
    logic [6:0] largest;
    logic [127:0] present;
    logic [31:0] row;

    {done, clear, load, valid_in, is_entering} <= '0;
    if (m_axi_arvalid && m_axi_arready) begin
      m_axi_araddr <= m_axi_araddr + 2048;
      beats_to_ask <= beats_to_ask - 32'(m_axi_arlen) - 1;
    end

    case (state)
      IDLE:
      if (start) begin
        {best, is_in_a, largest_in_a, largest_in_b, stripe_start, block_start} <= '0;
        status <= open[31:15] != 0 || extend[31:15] != 0 ? BAD_PENALTY : 3'd0;
        if (a_length == 0) finish();
        else enter(SCAN_A);
      end

      SCAN_A, SCAN_B: begin
        row = state == SCAN_A ? a_length : b_length;
        if (is_entering) read(state == SCAN_A ? a : b, (row + 7) / 8);
        if (m_axi_rvalid) begin
          largest = state == SCAN_A ? largest_in_a : largest_in_b;
          present = is_in_a;
          for (int lane = 0; lane < 8; lane++) begin
            residue = m_axi_rdata[8*lane+:8];
            if (8 * got + lane < row) begin
              if (residue[7]) status <= NEGATIVE_RESIDUE;
              if (residue[6:0] > largest) largest = residue[6:0];
              present[residue[6:0]] = 1'b1;
            end
          end
          if (state == SCAN_A) begin
            largest_in_a <= largest;
            is_in_a <= present;
          end else begin
            largest_in_b <= largest;
            block[got[5:0]] <= m_axi_rdata;  // If `b` is one block, it need not be read again.
          end
          got <= got + 1;
        end
        if (8 * got >= row) begin
          if (status != 0) finish();
          else if (state == SCAN_A) enter(SCAN_B);
          else enter(READ_ROW_ADDRESSES);
        end
      end

      READ_ROW_ADDRESSES: begin
        if (is_entering) read(matrix, 32'(largest_in_a) + 1);
        if (m_axi_rvalid) begin
          row_addresses[got[6:0]] <= m_axi_rdata;
          got <= got + 1;
          if (m_axi_rlast && b_length == 0) finish();
          else if (m_axi_rlast) enter(CHECK_ROW_LENGTHS);
        end
      end

      // One read for each residue that occurs in `a`, none waiting for another. A beat that overhangs a row reads as
      // zero, so the MMU alone would miss a row that is one score short.
      CHECK_ROW_LENGTHS, CACHE_ROWS: begin
        if (asked < 128 && !m_axi_arvalid) begin
          row = next_in_a(asked);
          asked <= row + 1;
          if (row < 128 && state == CACHE_ROWS) read(row_addresses[row[6:0]], row_beats);
          else if (row < 128) read(row_addresses[row[6:0]] + LENGTH_OFFSET, 1);
        end
        if (m_axi_rvalid) begin
          row = next_in_a(got);
          if (state == CHECK_ROW_LENGTHS && m_axi_rdata[31:0] <= 32'(largest_in_b)) status <= SHORT_ROW;
          if (state == CACHE_ROWS && MATRIX_ON_CHIP != 0) row_cache[64*row+32'(pair)] <= {m_axi_rdata[47:32], m_axi_rdata[15:0]};
          pair <= m_axi_rlast ? 6'd0 : pair + 1;
          if (m_axi_rlast) got <= row + 1;
        end
        if (got > 32'(largest_in_a)) begin
          if (status != 0) finish();
          else if (state == CHECK_ROW_LENGTHS && MATRIX_ON_CHIP != 0) enter(CACHE_ROWS);
          else enter(READ_STRIPE);
        end
      end

      READ_STRIPE: begin
        if (is_entering) read(a + 64'(stripe_start), (stripe_size + 7) / 8);
        clear <= 1'b1;
        if (m_axi_rvalid) begin
          stripe[got%(ELEMENTS/8)] <= m_axi_rdata;
          got <= got + 1;
          if (m_axi_rlast) enter(LOAD_ROWS);
        end
      end

      LOAD_ROWS:
      if (got == stripe_size) begin
        if (is_one_block) enter(COMPUTE);
        else enter(READ_BLOCK);
      end else begin
        if (MATRIX_ON_CHIP == 0 && asked == got) begin
          read(row_addresses[stripe_residue], row_beats);
          asked <= asked + 1;
        end
        if (MATRIX_ON_CHIP != 0 || m_axi_rvalid) begin
          load <= 1'b1;
          load_element <= got[ELEMENT_BITS-1:0];
          load_pair <= pair;
          load_scores <= MATRIX_ON_CHIP != 0 ? row_cache[64*stripe_residue+32'(pair)] : {m_axi_rdata[47:32], m_axi_rdata[15:0]};
          pair <= pair == largest_in_b[6:1] ? 6'd0 : pair + 1;
          if (pair == largest_in_b[6:1]) got <= got + 1;
        end
      end

      READ_BLOCK: begin
        if (is_entering) read(b + 64'(block_start), (block_size + 7) / 8);
        if (m_axi_rvalid) begin
          block[got[5:0]] <= m_axi_rdata;
          got <= got + 1;
          if (m_axi_rlast && is_first_stripe) enter(COMPUTE);
          else if (m_axi_rlast) enter(READ_EDGE);
        end
      end

      READ_EDGE: begin
        if (is_entering) read(edge_memory + 8 * 64'(block_start), block_size);
        if (m_axi_rvalid) begin
          edge_scores[got[8:0]] <= m_axi_rdata[2*SCORE_BITS-1:0];
          got <= got + 1;
          if (got + 1 == block_size) enter(COMPUTE);
        end
      end

      COMPUTE: begin
        if (asked < block_size) begin
          valid_in <= 1'b1;
          residue_in <= block[asked[8:3]][8*asked[2:0]+:7];
          {score_in, gap_in} <= is_first_stripe ? '0 : edge_scores[asked[8:0]];
          asked <= asked + 1;
        end
        if (valid_out) begin
          edge_scores[got[8:0]] <= {score_out, gap_out};
          got <= got + 1;
          if (best_out > best) best <= best_out;
          // A pair adds less than the top bit is worth, so a score sets that bit before it can wrap.
          if (best_out[SCORE_BITS-1]) status <= OVERFLOW;
          if (got + 1 == block_size) begin
            if (is_one_block || is_last_stripe) enter(ADVANCE);
            else enter(WRITE_EDGE);
          end
        end
      end

      // Here `pair` counts the responses.
      WRITE_EDGE: begin
        if (m_axi_awvalid && m_axi_awready) asked <= asked + 256;
        if (m_axi_wvalid && m_axi_wready) got <= got + 1;
        if (m_axi_bvalid) pair <= pair + 1;
        if (256 * 32'(pair) >= block_size) enter(ADVANCE);
      end

      ADVANCE:
      if (status != 0 || (is_last_block && is_last_stripe)) begin
        finish();
      end else if (is_last_block) begin
        block_start  <= 0;
        stripe_start <= stripe_start + ELEMENTS;
        enter(READ_STRIPE);
      end else begin
        block_start <= block_start + BLOCK;
        enter(READ_BLOCK);
      end

      default: enter(IDLE);
    endcase

    if (m_axi_rvalid && (state == CACHE_ROWS || state == LOAD_ROWS)) begin
      if (!fits_16_bits(m_axi_rdata[31:0]) || !fits_16_bits(m_axi_rdata[63:32])) status <= WIDE_PAIR_SCORE;
    end
    if (!ap_rst_n) begin
      state <= IDLE;
      beats_to_ask <= 0;
    end
  end
endmodule
