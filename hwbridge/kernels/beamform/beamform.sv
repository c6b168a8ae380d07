// The weight application of a time-domain beamformer, in single-precision complex numbers:
//
//   output[step][beam] = the sum over the sensors of weights[beam][sensor] * samples[step + delays[beam][sensor]][sensor]
//
// An adder takes four cycles, so one sum could take a term only in every fourth. Four consecutive outputs therefore
// take turns, and each meets its own sum again as it leaves the adder. There is a term in every cycle, also from one
// beam or step to the next, and each sum is made in Java's order, which gives Java's bits.
//
// The samples pass through a ring, so their transfer overlaps with the computation.
module beamform (
    input  logic        clock,
    input  logic        reset_n,
    input  logic        start,
    output logic        done,
    output logic [ 2:0] status,
    input  logic [31:0] sensors,
    input  logic [31:0] beams,
    input  logic [31:0] steps,
    input  logic [31:0] sample_floats,
    input  logic [63:0] sample_address,
    input  logic [63:0] weight_address,
    input  logic [63:0] output_address,

    input  logic        delay_tvalid,
    output logic        delay_tready,
    input  logic [31:0] delay_tdata,
    input  logic        weight_tvalid,
    output logic        weight_tready,
    input  logic [63:0] weight_tdata,
    input  logic        sample_tvalid,
    output logic        sample_tready,
    input  logic [63:0] sample_tdata,
    output logic        beam_tvalid,
    input  logic        beam_tready,
    output logic [63:0] beam_tdata
);
  localparam int WEIGHTS = 8192, RING = 16384;
  localparam logic [2:0] BAD_SHAPE = 1, BAD_DELAY = 2, TOO_FEW_SAMPLES = 3, NOT_NORMAL = 4;
  localparam logic [1:0] IDLE = 0, LOAD = 1, CHECK = 2, RUN = 3;
  // From a term's issue: to the accumulator's input, and to its output.
  localparam int TO_ACCUMULATOR = 8, TO_OUTPUT = TO_ACCUMULATOR + 4;

  logic [1:0] state;
  logic [13:0] weight_count, loaded;
  logic [13:0] reach;  // The samples that one step needs, from its first on.
  wire  [13:0] width = sensors[13:0];

  // For each weight, how far its sample is from the first of the step.
  logic [13:0] offsets[WEIGHTS];
  logic [63:0] weights[WEIGHTS], ring[RING];

  // An output in the making: whether it is a real one, its step's first sample, and its next weight.
  logic [27:0] next_lane;
  logic [4*28-1:0] lanes;
  logic [1:0] turn;
  logic [13:0] sensor;
  logic [31:0] steps_left, step_start, oldest_start, samples_taken;
  logic [12:0] beam_start;
  logic [ 3:0] tail;

  wire loads = state == LOAD && delay_tvalid && weight_tvalid;
  wire [27:0] delay_samples = delay_tdata[13:0] * width;
  wire [27:0] weights_wanted = width * beams[13:0];
  wire [45:0] samples_wanted = (46'(steps) - 46'd1) * 46'(width) + 46'(reach);
  assign delay_tready  = loads;
  assign weight_tready = loads;

  wire opens = sensor == 0;
  wire is_starved = opens && steps_left != 0 && samples_taken < step_start + 32'(reach);
  wire advances = state == RUN && !is_starved && (!beam_tvalid || beam_tready);
  assign next_lane = opens ? {steps_left != 0, step_start[13:0], beam_start} : lanes[4*28-1-:28];
  assign sample_tready = state == RUN && samples_taken < oldest_start + RING;

  logic [13:0] offset, first_sample;
  logic [63:0] early_weight, weight, sample;
  logic [TO_ACCUMULATOR-1:0] is_first;
  logic [TO_OUTPUT-1:0] is_last;
  wire [13:0] sample_index = first_sample + offset;

  always_ff @(posedge clock) begin
    if (loads) begin
      offsets[loaded[12:0]] <= delay_samples[13:0] + sensor;
      weights[loaded[12:0]] <= weight_tdata;
    end
    if (sample_tvalid && sample_tready) ring[samples_taken[13:0]] <= sample_tdata;
    if (advances) begin
      offset <= offsets[next_lane[12:0]];
      early_weight <= weights[next_lane[12:0]];
      first_sample <= next_lane[26:13];
      sample <= ring[sample_index];
      weight <= early_weight;
    end
  end

  // The real part is in the lower half.
  wire [63:0] totals;
  for (genvar part = 0; part < 2; part++) begin : parts
    wire [31:0] by_real, by_imaginary, term;
    float_multiply first (.clock, .advances, .a(weight[31:0]), .b(sample[32*part+:32]), .product(by_real));
    float_multiply second (.clock, .advances, .a(weight[63:32]), .b(sample[32*(1-part)+:32]), .product(by_imaginary));
    float_add combine (.clock, .advances, .a(by_real), .b(by_imaginary ^ {part == 0, 31'b0}), .sum(term));
    float_add accumulate (
        .clock,
        .advances,
        .a  (is_first[TO_ACCUMULATOR-1] ? 32'd0 : totals[32*part+:32]),
        .b  (term),
        .sum(totals[32*part+:32])
    );
  end

  wire is_good_shape = sensors - 1 < WEIGHTS && beams - 1 < WEIGHTS && weights_wanted <= 28'(WEIGHTS) && steps != 0 &&
      !steps[31] && output_address != sample_address && output_address != weight_address;

  always_ff @(posedge clock) begin
    done <= 1'b0;
    if (beam_tready) beam_tvalid <= 1'b0;
    if (sample_tvalid && sample_tready) samples_taken <= samples_taken + 1;

    case (state)
      IDLE:
      if (start) begin
        {loaded, reach, sensor, turn, step_start, oldest_start, samples_taken, beam_start, is_last, tail} <= '0;
        weight_count <= weights_wanted[13:0];
        steps_left <= steps;
        status <= is_good_shape ? 3'd0 : BAD_SHAPE;
        if (is_good_shape) state <= LOAD;
        else done <= 1'b1;
      end
      LOAD:
      if (loads) begin
        loaded <= loaded + 1;
        sensor <= sensor == width - 1 ? 0 : sensor + 1;
        if (delay_samples[13:0] + width > reach) reach <= delay_samples[13:0] + width;
        // The ring also holds the steps that the four outputs, and those before and after them, may belong to.
        if (delay_tdata >= RING || 32'(delay_samples) + 6 * sensors > RING) status <= BAD_DELAY;
        if (loaded == weight_count - 1) state <= CHECK;
      end
      CHECK:
      if (status != 0) {done, state} <= {1'b1, IDLE};
      else if (samples_wanted > 46'(sample_floats) >> 1) {status, done, state} <= {TOO_FEW_SAMPLES, 1'b1, IDLE};
      else state <= RUN;
      RUN:
      if (advances) begin
        lanes <= {lanes[3*28-1:0], next_lane[27:13], next_lane[12:0] + 13'd1};
        turn  <= turn + 1;
        if (turn == 3) sensor <= sensor == width - 1 ? 0 : sensor + 1;
        if (opens && steps_left != 0) begin
          // The outputs before this one still read the ring for a cycle.
          if (turn == 1) oldest_start <= step_start < sensors ? 0 : step_start - sensors;
          if (14'(beam_start) + width == weight_count) begin
            beam_start <= 0;
            step_start <= step_start + sensors;
            steps_left <= steps_left - 1;
          end else beam_start <= beam_start + width[12:0];
        end

        is_first <= {is_first[TO_ACCUMULATOR-2:0], opens};
        is_last <= {is_last[TO_OUTPUT-2:0], next_lane[27] && sensor == width - 1};
        beam_tvalid <= is_last[TO_OUTPUT-1];
        beam_tdata <= totals;
        if (is_last[TO_OUTPUT-1] && (totals[30:23] == 8'hff || totals[62:55] == 8'hff)) status <= NOT_NORMAL;

        tail <= {tail[2:0], next_lane[27]};
        if (steps_left == 0 && tail == 0 && is_last == 0) {done, state} <= {1'b1, IDLE};
      end
    endcase
    if (!reset_n) {state, done, beam_tvalid} <= '0;
  end
endmodule
