// exp(-i pi index / 2**14), two cycles later, with 22 bits after the point. It is the product of a coarse and a fine
// rotation, so the tables have 256 entries and not 16,384.
module fft_twiddle (
    input  logic               clock,
    input  logic        [13:0] index,
    output logic signed [23:0] re,
    output logic signed [23:0] im
);
  localparam real PI = 3.14159265358979323846, ONE = 4194304.0;

  logic [23:0] coarse_cosines[128], coarse_sines[128], fine_cosines[128], fine_sines[128];
  // Adding ONE keeps the number positive, so that cutting it off rounds it.
  initial begin
    for (int i = 0; i < 128; i++) begin
      coarse_cosines[i] = 24'($rtoi(ONE * $cos(PI * i / 128.0) + ONE + 0.5) - 4194304);
      coarse_sines[i] = 24'($rtoi(ONE * $sin(PI * i / 128.0) + 0.5));
      fine_cosines[i] = 24'($rtoi(ONE * $cos(PI * i / 16384.0) + 0.5));
      fine_sines[i] = 24'($rtoi(ONE * $sin(PI * i / 16384.0) + 0.5));
    end
  end

  localparam logic signed [47:0] HALF = 48'sd1 << 21;
  logic signed [23:0] coarse_cosine, coarse_sine, fine_cosine, fine_sine;
  always_ff @(posedge clock) begin
    coarse_cosine <= coarse_cosines[index[13:7]];
    coarse_sine <= coarse_sines[index[13:7]];
    fine_cosine <= fine_cosines[index[6:0]];
    fine_sine <= fine_sines[index[6:0]];
    re <= 24'((coarse_cosine * fine_cosine - coarse_sine * fine_sine + HALF) >>> 22);
    im <= 24'((HALF - coarse_sine * fine_cosine - coarse_cosine * fine_sine) >>> 22);
  end
endmodule
