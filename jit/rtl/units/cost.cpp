#include "jit/rtl/units/cost.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace ferry::jit::rtl {
namespace {

// The multiplier and the adder of a DSP block take about the same time.
constexpr double kDspHalfNanos = 1.42;
constexpr double kThreeInputLutNanos = 0.41;

unsigned partsOf(unsigned bits, unsigned partBits) { return (bits + partBits - 1) / partBits; }

// A LUT, the way into and out of a carry chain, and the chain's cells of four bits in between.
double carryChainNanos(unsigned bits) { return 0.87 + 0.114 * partsOf(bits, 4); }

}  // namespace

UnitCost measuredCost(const std::string& module, const std::string& parameters) {
  static const std::map<std::pair<std::string, std::string>, UnitCost> costs = {
#define UNIT(module, parameters, luts, dspBlocks, ...) {{module, parameters}, {luts, dspBlocks, {__VA_ARGS__}}},
#include "jit/rtl/units/costs.def"
#undef UNIT
  };
  auto found = costs.find({module, parameters});
  if (found == costs.end()) {
    fmt::print(stderr, "there is no unit {} #({})\n", module, parameters);
    std::abort();
  }
  return found->second;
}

// The tiles and the adder's parts are those of ferry_multiply.sv and ferry_wide_add.sv.
UnitCost multiplierCost(unsigned firstBits, unsigned secondBits, unsigned resultBits) {
  unsigned wide = std::min(std::max(firstBits, secondBits), resultBits);
  unsigned narrow = std::min({firstBits, secondBits, resultBits});
  unsigned product = std::min(wide + narrow, resultBits);
  unsigned rows = partsOf(wide, 24);
  unsigned columns = partsOf(narrow, 17);
  unsigned rowBits = partsOf(wide, rows);
  unsigned columnBits = partsOf(narrow, columns);

  UnitCost cost{0, 0, std::vector<StepCost>(columns + 1, {kDspHalfNanos, 0, 0})};
  for (unsigned column = 0; column < columns; column++) {
    for (unsigned row = 0; row < rows; row++) {
      unsigned offset = row * rowBits + column * columnBits;
      if (offset >= product) continue;
      unsigned tileBits = std::min(rowBits + columnBits, product - offset);
      if (columnBits > 1 && tileBits >= 9) {
        cost.dspBlocks++;
      } else {  // Yosys builds a small product from LUTs.
        cost.luts += columnBits == 1 ? tileBits : tileBits * std::min(columnBits, tileBits);
        cost.steps[column].flipFlops += tileBits;
        cost.steps[column + 1].flipFlops += tileBits;
      }
      // The last wait of a slice is in the block.
      if (column > 1) cost.steps[column - 2].flipFlops += rowBits;
      for (unsigned step = column + 2; step <= columns; step++) cost.steps[step].flipFlops += columnBits;
    }
    for (unsigned step = 0; step + 1 < column; step++) cost.steps[step].flipFlops += columnBits;
  }
  if (rows == 1) {
    cost.steps.resize(columns + 4, {0, static_cast<double>(product), 0});
    return cost;
  }

  double upper = product - rowBits;
  unsigned parts = partsOf(product - rowBits, 29);
  unsigned partBits = partsOf(product - rowBits, parts);
  double selected = upper - partBits;
  cost.steps.push_back({rows == 3 ? kThreeInputLutNanos : 0, 2 * upper + rowBits, 0});
  cost.steps.push_back({carryChainNanos(partBits + 2), product + selected, 0});
  cost.steps.push_back({parts == 1 ? 0 : parts == 2 ? kThreeInputLutNanos : 0.87, 0, 0});
  cost.luts += (rows == 3 ? 1.5 * upper : 0) + 1.2 * upper + selected;
  return cost;
}

}  // namespace ferry::jit::rtl
