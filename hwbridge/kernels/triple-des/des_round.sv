// One round of DES (FIPS 46-3) as a stage of a pipeline, on a block whose left half is in the upper bits.
module des_round (
    input  logic        clock,
    input  logic        advances,
    input  logic        exchanges,  // Low for the last round of the sixteen.
    input  logic [63:0] block,
    input  logic [47:0] subkey,
    output logic [63:0] result
);
  // The 48 rounds then share one piece of simulation code.
  /* verilator no_inline_module */

  // The S-boxes as the standard prints them: four rows of sixteen digits each.
  localparam logic [2047:0] BOXES = {
    256'he4d12fb83a6c5907_0f74e2d1a6cb9538_41e8d62bfc973a50_fc8249175b3ea06d,
    256'hf18e6b34972dc05a_3d47f28ec01a69b5_0e7ba4d158c6932f_d8a13f42b67c05e9,
    256'ha09e63f51dc7b428_d709346a285ecbf1_d6498f30b12c5ae7_1ad069874fe3b52c,
    256'h7de3069a1285bc4f_d8b56f03472c1ae9_a690cb7df13e5284_3f06a1d8945bc72e,
    256'h2c417ab6853fd0e9_eb2c47d150fa3986_421bad78f9c5630e_b8c71e2d6f09a453,
    256'hc1af92680d34e75b_af427c9561de0b38_9ef528c3704a1db6_432c95fabe17608d,
    256'h4b2ef08d3c975a61_d0b7491ae35c2f86_14bdc37eaf680592_6bd814a7950fe23c,
    256'hd2846fb1a93e50c7_1fd8a374c56b0e92_7b419ce206adf358_21e74a8dfc90356b
  };

  function automatic logic [31:0] permuted(logic [31:0] x);
    permuted = {
      x[16], x[25], x[12], x[11], x[3], x[20], x[4], x[15], x[31], x[17], x[9], x[6], x[27], x[14], x[1], x[22],
      x[30], x[24], x[8], x[18], x[0], x[5], x[29], x[23], x[13], x[19], x[2], x[26], x[10], x[21], x[28], x[7]
    };
  endfunction

  wire [33:0] wrapped = {block[0], block[31:0], block[31]};
  wire [31:0] substituted;
  for (genvar box = 0; box < 8; box++) begin : boxes
    logic [3:0] digits[64];
    initial for (int i = 0; i < 64; i++) digits[i] = BOXES[256*box+4*i+:4];
    wire [5:0] index = wrapped[4*box+:6] ^ subkey[6*box+:6];
    assign substituted[4*box+:4] = digits[{~index[5], ~index[0], ~index[4:1]}];
  end

  wire [31:0] mixed = block[63:32] ^ permuted(substituted);
  always_ff @(posedge clock) if (advances) result <= exchanges ? {block[31:0], mixed} : {mixed, block[31:0]};
endmodule
