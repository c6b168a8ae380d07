// What the steps of the units cost. tools/checks/measure_units.py finds these figures with Yosys, and writes costs.def.
#pragma once

#include <string>
#include <vector>

namespace ferry::jit::rtl {

// From a clock's edge to a flip-flop's output.
constexpr double kRegisterNanos = 0.303;

struct StepCost {
  double nanos;
  // What a register at the end of the step takes when every step has one. A value that only waits may lie in a LUT's
  // shift register or in a DSP block.
  double flipFlops;
  double hiddenBits;
};

struct UnitCost {
  double luts;
  double dspBlocks;
  std::vector<StepCost> steps;
};

// `parameters` are all but CUTS.
UnitCost measuredCost(const std::string& module, const std::string& parameters);

// ferry_multiply has too many shapes for a table.
UnitCost multiplierCost(unsigned firstBits, unsigned secondBits, unsigned resultBits);

}  // namespace ferry::jit::rtl
