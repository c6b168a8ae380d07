// One row of Gotoh's recurrences. It holds the matrix row of one residue of `a`; the residues of `b` pass through, one
// in a cycle, each with the scores of the cell above.
//
// Penalties are not negative, so a score below zero never matters and all are kept unsigned, cut off at zero.
module processing_element #(
    parameter int SCORE_BITS = 24
) (
    input logic clock,

    input logic        clear,      // Begins a stripe. Until it is loaded, the element adds nothing to `best`.
    input logic        load,
    input logic [ 5:0] load_pair,
    input logic [31:0] load_scores,  // Two of 16 bits.

    input logic        step,
    input logic [14:0] open,
    input logic [14:0] extend,

    input  logic                  valid_in,
    input  logic [           6:0] residue_in,
    input  logic [SCORE_BITS-1:0] score_in,
    input  logic [SCORE_BITS-1:0] gap_in,      // The best that ends in a vertical gap.
    input  logic [SCORE_BITS-1:0] best_in,     // The best in this column so far.
    output logic                  valid,
    output logic [           6:0] residue,
    output logic [SCORE_BITS-1:0] score,
    output logic [SCORE_BITS-1:0] gap,
    output logic [SCORE_BITS-1:0] best
);
  logic [31:0] row[64];
  logic loaded;
  logic [SCORE_BITS-1:0] diagonal, horizontal_gap;

  function automatic logic [SCORE_BITS-1:0] larger(logic [SCORE_BITS-1:0] x, logic [SCORE_BITS-1:0] y);
    larger = x > y ? x : y;
  endfunction

  function automatic logic [SCORE_BITS-1:0] minus(logic [SCORE_BITS-1:0] x, logic [15:0] penalty);
    minus = x > SCORE_BITS'(penalty) ? x - SCORE_BITS'(penalty) : '0;
  endfunction

  function automatic logic [SCORE_BITS-1:0] plus(logic [SCORE_BITS-1:0] x, logic [15:0] signed_score);
    plus = signed_score[15] ? minus(x, -signed_score) : x + SCORE_BITS'(signed_score);
  endfunction

  always_ff @(posedge clock) begin : update
    logic [SCORE_BITS-1:0] vertical, horizontal, here;
    if (step) begin
      valid <= valid_in;
      if (valid_in) begin
        vertical = larger(minus(score_in, 16'(open)), minus(gap_in, 16'(extend)));
        horizontal = larger(minus(score, 16'(open)), minus(horizontal_gap, 16'(extend)));
        here = larger(plus(diagonal, row[residue_in[6:1]][16*residue_in[0]+:16]), larger(vertical, horizontal));
        residue <= residue_in;
        diagonal <= score_in;
        horizontal_gap <= horizontal;
        gap <= vertical;
        score <= here;
        best <= loaded ? larger(best_in, here) : best_in;
      end
    end else if (clear) begin
      {valid, loaded, diagonal, horizontal_gap, score} <= '0;
    end else if (load) begin
      row[load_pair] <= load_scores;
      loaded <= 1'b1;
    end
  end
endmodule
