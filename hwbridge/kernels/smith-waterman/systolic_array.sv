// A chain of processing elements: a stripe of the score table, computed along its anti-diagonals.
// What enters in one step leaves ELEMENTS steps later.
module systolic_array #(
    parameter int ELEMENTS   = 32,
    parameter int SCORE_BITS = 24
) (
    input logic clock,

    input logic                        clear,
    input logic                        load,
    input logic [$clog2(ELEMENTS)-1:0] load_element,
    input logic [                 5:0] load_pair,
    input logic [                31:0] load_scores,

    input logic        step,
    input logic [14:0] open,
    input logic [14:0] extend,

    input  logic                  valid_in,
    input  logic [           6:0] residue_in,
    input  logic [SCORE_BITS-1:0] score_in,
    input  logic [SCORE_BITS-1:0] gap_in,
    output logic                  valid_out,
    output logic [SCORE_BITS-1:0] score_out,
    output logic [SCORE_BITS-1:0] gap_out,
    output logic [SCORE_BITS-1:0] best_out
);
  for (genvar index = 0; index < ELEMENTS; index++) begin : stage
    logic valid, valid_before;
    // verilator lint_off UNUSEDSIGNAL
    logic [6:0] residue, residue_before;  // The last one's goes nowhere.
    // verilator lint_on UNUSEDSIGNAL
    logic [SCORE_BITS-1:0] score, gap, best, score_before, gap_before, best_before;

    if (index == 0) begin : first
      assign valid_before = valid_in;
      assign residue_before = residue_in;
      assign score_before = score_in;
      assign gap_before = gap_in;
      assign best_before = '0;
    end else begin : later
      assign valid_before = stage[index-1].valid;
      assign residue_before = stage[index-1].residue;
      assign score_before = stage[index-1].score;
      assign gap_before = stage[index-1].gap;
      assign best_before = stage[index-1].best;
    end

    processing_element #(
        .SCORE_BITS(SCORE_BITS)
    ) element (
        .load(load && load_element == index),
        .valid_in(valid_before),
        .residue_in(residue_before),
        .score_in(score_before),
        .gap_in(gap_before),
        .best_in(best_before),
        .*
    );
  end

  assign valid_out = stage[ELEMENTS-1].valid;
  assign score_out = stage[ELEMENTS-1].score;
  assign gap_out   = stage[ELEMENTS-1].gap;
  assign best_out  = stage[ELEMENTS-1].best;
endmodule
