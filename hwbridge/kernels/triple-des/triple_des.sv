// Triple DES (encrypt, decrypt, encrypt) in ECB mode, as a pipeline of 48 rounds that takes a block in each cycle.
//
// The key's three parts come first, and each takes 17 cycles to expand into its subkeys.
module triple_des (
    input  logic        clock,
    input  logic        reset_n,
    input  logic        start,
    output logic        done,
    output logic [ 1:0] status,
    input  logic [31:0] key_bytes,
    input  logic [31:0] input_bytes,

    input  logic        key_tvalid,
    output logic        key_tready,
    input  logic [63:0] key_tdata,
    input  logic        plain_tvalid,
    output logic        plain_tready,
    input  logic [63:0] plain_tdata,
    output logic        cipher_tvalid,
    input  logic        cipher_tready,
    output logic [63:0] cipher_tdata
);
  localparam int ROUNDS = 48;
  localparam logic [1:0] BAD_KEY = 1, PARTIAL_BLOCK = 2;
  localparam logic [15:0] ROTATES_ONCE = 16'b1000_0001_0000_0011;  // By round; the others rotate twice.

  // The standard numbers bits from the left. Here the leftmost is the highest.
  function automatic logic [63:0] initial_permutation(logic [63:0] x);
    initial_permutation = {
      x[6], x[14], x[22], x[30], x[38], x[46], x[54], x[62], x[4], x[12], x[20], x[28], x[36], x[44], x[52], x[60],
      x[2], x[10], x[18], x[26], x[34], x[42], x[50], x[58], x[0], x[8], x[16], x[24], x[32], x[40], x[48], x[56],
      x[7], x[15], x[23], x[31], x[39], x[47], x[55], x[63], x[5], x[13], x[21], x[29], x[37], x[45], x[53], x[61],
      x[3], x[11], x[19], x[27], x[35], x[43], x[51], x[59], x[1], x[9], x[17], x[25], x[33], x[41], x[49], x[57]
    };
  endfunction

  function automatic logic [63:0] final_permutation(logic [63:0] x);
    final_permutation = {
      x[24], x[56], x[16], x[48], x[8], x[40], x[0], x[32], x[25], x[57], x[17], x[49], x[9], x[41], x[1], x[33],
      x[26], x[58], x[18], x[50], x[10], x[42], x[2], x[34], x[27], x[59], x[19], x[51], x[11], x[43], x[3], x[35],
      x[28], x[60], x[20], x[52], x[12], x[44], x[4], x[36], x[29], x[61], x[21], x[53], x[13], x[45], x[5], x[37],
      x[30], x[62], x[22], x[54], x[14], x[46], x[6], x[38], x[31], x[63], x[23], x[55], x[15], x[47], x[7], x[39]
    };
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic logic [55:0] choice_1(logic [63:0] x);
    choice_1 = {
      x[7], x[15], x[23], x[31], x[39], x[47], x[55], x[63], x[6], x[14], x[22], x[30], x[38], x[46],
      x[54], x[62], x[5], x[13], x[21], x[29], x[37], x[45], x[53], x[61], x[4], x[12], x[20], x[28],
      x[1], x[9], x[17], x[25], x[33], x[41], x[49], x[57], x[2], x[10], x[18], x[26], x[34], x[42],
      x[50], x[58], x[3], x[11], x[19], x[27], x[35], x[43], x[51], x[59], x[36], x[44], x[52], x[60]
    };
  endfunction

  function automatic logic [47:0] choice_2(logic [55:0] x);
    choice_2 = {
      x[42], x[39], x[45], x[32], x[55], x[51], x[53], x[28], x[41], x[50], x[35], x[46], x[33], x[37], x[44], x[52],
      x[30], x[48], x[40], x[49], x[29], x[36], x[43], x[54], x[15], x[4], x[25], x[19], x[9], x[1], x[26], x[16],
      x[5], x[11], x[23], x[8], x[12], x[7], x[17], x[0], x[22], x[3], x[10], x[14], x[6], x[20], x[27], x[24]
    };
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  // A stream has the first byte in its lowest bits.
  function automatic logic [63:0] swapped(logic [63:0] x);
    swapped = {x[7:0], x[15:8], x[23:16], x[31:24], x[39:32], x[47:40], x[55:48], x[63:56]};
  endfunction

  function automatic logic [27:0] rotated(logic [27:0] half, logic once);
    rotated = once ? {half[26:0], half[27]} : {half[25:0], half[27:26]};
  endfunction

  localparam logic [1:0] IDLE = 0, AWAIT_KEY = 1, EXPAND = 2, ENCRYPT = 3;
  logic [1:0] state, part;
  logic [ 3:0] round;
  logic [55:0] halves;
  logic [28:0] to_take, to_give;

  wire [55:0] next_halves = {rotated(halves[55:28], ROTATES_ONCE[round]), rotated(halves[27:0], ROTATES_ONCE[round])};
  // Decryption is encryption with the subkeys in reverse.
  wire [5:0] subkey_index = {part, part == 1 ? ~round : round};

  // The whole pipeline stands still while its last block is not taken.
  wire advances = !cipher_tvalid || cipher_tready;
  logic [ROUNDS:0] is_full;
  logic [63:0] entering;
  (* mem2reg *) logic [47:0] subkeys[ROUNDS];
  assign key_tready = state == AWAIT_KEY;
  assign plain_tready = state == ENCRYPT && to_take != 0 && advances;
  assign cipher_tvalid = is_full[ROUNDS];

  always_ff @(posedge clock) begin
    if (state == EXPAND) subkeys[subkey_index] <= choice_2(next_halves);
    if (advances) entering <= initial_permutation(swapped(plain_tdata));
  end

  // Between the three passes the two permutations cancel.
  for (genvar index = 0; index < ROUNDS; index++) begin : rounds
    wire [63:0] block, result;
    if (index == 0) assign block = entering;
    else assign block = rounds[index-1].result;
    des_round step (.clock, .advances, .exchanges(index % 16 != 15), .block, .subkey(subkeys[index]), .result);
  end
  assign cipher_tdata = swapped(final_permutation(rounds[ROUNDS-1].result));

  always_ff @(posedge clock) begin
    done <= 1'b0;
    if (advances) is_full <= {is_full[ROUNDS-1:0], plain_tvalid && plain_tready};
    case (state)
      IDLE:
      if (start) begin
        status <= key_bytes != 24 ? BAD_KEY : input_bytes[2:0] != 0 ? PARTIAL_BLOCK : 2'd0;
        {to_take, to_give} <= {2{input_bytes[31:3]}};
        {part, round} <= '0;
        if (key_bytes != 24 || input_bytes[2:0] != 0) done <= 1'b1;
        else state <= AWAIT_KEY;
      end
      AWAIT_KEY:
      if (key_tvalid) begin
        halves <= choice_1(swapped(key_tdata));
        state  <= EXPAND;
      end
      EXPAND: begin
        halves <= next_halves;
        {part, round} <= {part, round} + 6'd1;
        if (round == 15) state <= part == 2 ? ENCRYPT : AWAIT_KEY;
      end
      ENCRYPT: begin
        if (plain_tvalid && plain_tready) to_take <= to_take - 1;
        if (cipher_tvalid && cipher_tready) to_give <= to_give - 1;
        if (to_give == 0) {done, state} <= {1'b1, IDLE};
      end
    endcase
    if (!reset_n) {state, is_full, done} <= '0;
  end
endmodule
