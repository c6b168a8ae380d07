// Goes wrong in the way that `mode` picks. In mode 0 it returns how many calls it has had.
module misbehaving (
    input  logic        clk,
    input  logic        rst,
    input  logic        start,
    input  logic [ 7:0] mode,
    output logic        done,
    output logic [31:0] result
);
  // verilator lint_off UNOPTFLAT
  logic armed, ring;
  assign ring = armed && !ring;
  // verilator lint_on UNOPTFLAT

  always_ff @(posedge clk) begin
    done <= start && mode != 5 && !ring;
    if (start) begin
      result <= result + 1;
      if (mode == 1) $fatal(1, "the dog ate it");
      if (mode == 2) $finish;
      assert (mode != 3);
      armed <= mode == 4;
    end
    if (rst) {done, result, armed} <= '0;
  end
endmodule
