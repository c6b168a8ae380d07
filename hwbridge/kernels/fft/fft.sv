// A forward FFT in 24-bit fixed point with one exponent for all points: radix 2, in place, a butterfly in each cycle.
//
// The floats are loaded in bit-reversed order, and the first pass scales them by the largest. A butterfly can make a
// value 2.42 times as large, so each later pass drops as many bits as the one before has grown by.
//
// The two points of a butterfly differ in one bit of their index. So they lie in different banks if the index's parity
// chooses the bank, and each bank needs only one port for reading and one for writing.
module fft (
    input  logic        clock,
    input  logic        reset_n,
    input  logic        start,
    output logic        done,
    output logic [ 1:0] status,
    input  logic [31:0] re_points,
    input  logic [31:0] im_points,
    input  logic [63:0] re_address,
    input  logic [63:0] im_address,

    input  logic        re_in_tvalid,
    output logic        re_in_tready,
    input  logic [31:0] re_in_tdata,
    input  logic        im_in_tvalid,
    output logic        im_in_tready,
    input  logic [31:0] im_in_tdata,
    output logic        re_out_tvalid,
    input  logic        re_out_tready,
    output logic [31:0] re_out_tdata,
    output logic        im_out_tvalid,
    input  logic        im_out_tready,
    output logic [31:0] im_out_tdata
);
  localparam logic [1:0] BAD_SHAPE = 1, OUT_OF_RANGE = 2, TOO_FLAT = 3;
  localparam logic [2:0] IDLE = 0, LOAD = 1, CHECK = 2, PASS = 3, DRAIN = 4, UNLOAD = 5;

  logic [2:0] state;
  logic [15:0] count, nonzero_points;
  logic [3:0] passes, pass;
  logic [7:0] top_exponent;
  logic [1:0] shift, growth;  // The bits that this pass drops, and that the next one must.
  logic [4:0] dropped;
  wire [15:0] points = re_points[15:0];

  // The largest input becomes a number of 22 bits.
  function automatic logic [23:0] to_fixed(logic [31:0] x, logic [7:0] top);
    logic [23:0] doubled;
    doubled  = {1'b1, x[22:0]} >> (top - x[30:23] + 8'd1);
    doubled  = x[30:23] == 0 ? 24'd0 : (doubled + 24'd1) >> 1;
    to_fixed = x[31] ? -doubled : doubled;
  endfunction

  // `exponent` is that of a float with the value of the lowest bit.
  function automatic logic [31:0] to_float(logic [23:0] x, logic [7:0] exponent);
    logic [23:0] size;
    logic [ 4:0] highest;
    size = x[23] ? -x : x;
    highest = 0;
    for (int i = 0; i < 24; i++) if (size[i]) highest = 5'(i);
    to_float = size == 0 ? 32'd0 : {x[23], exponent + 8'(highest), 23'(size << (5'd23 - highest))};
  endfunction

  // Ties go to the even side, so that errors do not add up in one bin.
  function automatic logic [23:0] rounded(logic signed [47:0] x, logic [1:0] by);
    logic [5:0] cut;
    logic signed [47:0] biased;
    cut = 6'd22 + 6'(by);
    biased = x + (48'd1 << (cut - 6'd1)) - 48'(!x[cut]);
    rounded = 24'(biased >>> cut);
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic logic [1:0] excess(logic [23:0] x);
    excess = x[22:21] ^ {2{x[23]}};
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  function automatic logic [7:0] larger(logic [7:0] a, logic [7:0] b);
    larger = a > b ? a : b;
  endfunction

  function automatic logic [14:0] reversed(logic [14:0] x);
    for (int i = 0; i < 15; i++) reversed[i] = x[14-i];
  endfunction

  // The butterfly that starts in this cycle.
  wire [14:0] span = 15'd1 << pass;
  wire [14:0] within_span = count[14:0] & (span - 15'd1);
  wire [14:0] upper = (count[14:0] ^ within_span) << 1 | within_span;

  // Its index goes along the pipeline: the banks are read, the points are converted, multiplied, then added and written.
  logic [3:0] is_busy;
  logic [14:0] upper_read, upper_converted, upper_multiplied, upper_summed;
  logic signed [23:0] twiddle_re, twiddle_im, a_re, a_im, b_re, b_im;
  logic signed [47:0] kept_re, kept_im, turned_re, turned_im;
  logic [23:0] sum_re, sum_im, difference_re, difference_im;

  fft_twiddle twiddle (
      .clock,
      .index(14'(within_span << (4'd14 - pass))),
      .re(twiddle_re),
      .im(twiddle_im)
  );

  wire loads = state == LOAD && re_in_tvalid && im_in_tvalid;
  wire may_give = (!re_out_tvalid || re_out_tready) && (!im_out_tvalid || im_out_tready);
  wire [14:0] load_index = reversed(count[14:0]) >> (4'd15 - passes);
  wire [14:0] read_index = state == UNLOAD ? count[14:0] : upper;
  wire [127:0] words;
  assign re_in_tready = loads;
  assign im_in_tready = loads;

  for (genvar bank = 0; bank < 2; bank++) begin : banks
    logic [63:0] memory[2**14];
    logic [63:0] word;
    wire writes_sum = ^upper_summed == 1'(bank);
    wire writes = loads ? ^load_index == 1'(bank) : is_busy[3];
    wire [13:0] read_row = read_index[14:1] | (^read_index == 1'(bank) ? 14'd0 : span[14:1]);
    wire [13:0] write_row = loads ? load_index[14:1] : upper_summed[14:1] | (writes_sum ? 14'd0 : span[14:1]);
    wire [63:0] written = loads ? {re_in_tdata, im_in_tdata}
        : writes_sum ? {8'd0, sum_re, 8'd0, sum_im} : {8'd0, difference_re, 8'd0, difference_im};
    always_ff @(posedge clock) begin
      if (writes) memory[write_row] <= written;
      if (may_give) word <= memory[read_row];
    end
    assign words[64*bank+:64] = word;
  end

  wire [63:0] a_word = ^upper_read ? words[127:64] : words[63:0];
  wire [63:0] b_word = ^upper_read ? words[63:0] : words[127:64];

  always_ff @(posedge clock) begin
    if (may_give) upper_read <= read_index;
    {upper_converted, upper_multiplied, upper_summed} <= {upper_read, upper_converted, upper_multiplied};
    if (pass == 0) begin
      {a_re, a_im} <= {to_fixed(a_word[63:32], top_exponent), to_fixed(a_word[31:0], top_exponent)};
      {b_re, b_im} <= {to_fixed(b_word[63:32], top_exponent), to_fixed(b_word[31:0], top_exponent)};
    end else begin
      {a_re, a_im, b_re, b_im} <= {a_word[55:32], a_word[23:0], b_word[55:32], b_word[23:0]};
    end
    kept_re <= {{2{a_re[23]}}, a_re, 22'd0};
    kept_im <= {{2{a_im[23]}}, a_im, 22'd0};
    turned_re <= b_re * twiddle_re - b_im * twiddle_im;
    turned_im <= b_re * twiddle_im + b_im * twiddle_re;
    sum_re <= rounded(kept_re + turned_re, shift);
    sum_im <= rounded(kept_im + turned_im, shift);
    difference_re <= rounded(kept_re - turned_re, shift);
    difference_im <= rounded(kept_im - turned_im, shift);
  end

  wire is_good_shape = re_points == im_points && re_address != im_address && re_points >= 64 && re_points <= 32768 &&
      (points & (points - 16'd1)) == 0;
  wire [7:0] unit_exponent = top_exponent + 8'(dropped) - 8'd21;
  logic has_word;

  always_ff @(posedge clock) begin
    done <= 1'b0;
    is_busy <= {is_busy[2:0], state == PASS};
    if (is_busy[3]) growth <= growth | excess(sum_re) | excess(sum_im) | excess(difference_re) | excess(difference_im);
    if (re_out_tready) re_out_tvalid <= 1'b0;
    if (im_out_tready) im_out_tvalid <= 1'b0;

    case (state)
      IDLE:
      if (start) begin
        {count, nonzero_points, pass, top_exponent, growth, has_word} <= '0;
        {shift, dropped} <= {2'd1, 5'd1};
        for (int i = 6; i < 16; i++) if (points[i]) passes <= 4'(i);
        status <= is_good_shape ? 2'd0 : BAD_SHAPE;
        if (is_good_shape) state <= LOAD;
        else done <= 1'b1;
      end
      LOAD:
      if (loads) begin
        count <= count + 1;
        top_exponent <= larger(top_exponent, larger(re_in_tdata[30:23], im_in_tdata[30:23]));
        if ((re_in_tdata[30:0] | im_in_tdata[30:0]) != 0) nonzero_points <= nonzero_points + 1;
        if (count == points - 1) state <= CHECK;
      end
      CHECK: begin
        count <= 0;
        if (top_exponent > 236 || (top_exponent < 64 && nonzero_points != 0)) begin
          {status, done, state} <= {OUT_OF_RANGE, 1'b1, IDLE};
        end else state <= PASS;
      end
      PASS: begin
        count <= count + 1;
        if (count == (points >> 1) - 1) state <= DRAIN;
      end
      DRAIN:
      if (is_busy == 0) begin
        {count, growth} <= '0;
        if (pass != passes - 1) begin
          pass <= pass + 1;
          shift <= growth[1] ? 2'd2 : growth;
          dropped <= dropped + (growth[1] ? 5'd2 : 5'(growth));
          state <= PASS;
        end else if (5'(passes) > dropped + 5'd8 && nonzero_points > 256) begin
          // Rounding errors can double in every pass, and these results have fallen too far behind that.
          {status, done, state} <= {TOO_FLAT, 1'b1, IDLE};
        end else state <= UNLOAD;
      end
      UNLOAD:
      if (may_give) begin
        has_word <= count != points;
        if (count != points) count <= count + 1;
        {re_out_tvalid, im_out_tvalid} <= {2{has_word}};
        re_out_tdata <= to_float(a_word[55:32], unit_exponent);
        im_out_tdata <= to_float(a_word[23:0], unit_exponent);
        if (count == points && !has_word) {done, state} <= {1'b1, IDLE};
      end
      default: state <= IDLE;
    endcase
    if (!reset_n) {state, done, is_busy, re_out_tvalid, im_out_tvalid} <= '0;
  end
endmodule
