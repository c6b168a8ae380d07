#include "jit/rtl/units/unit.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "jit/rtl/units/cost.h"

namespace ferry::jit::rtl {
namespace {

// The steps' delays are rounded, which is no reason to spend a cycle.
constexpr double kRoundingNanos = 0.01;

struct Source {
  std::string module;
  std::string parameters;  // All but CUTS.
};

Source sourceOf(const UnitShape& shape) {
  std::string bits = fmt::format(".BITS({})", shape.firstBits);
  switch (shape.kind) {
    case UnitKind::FloatAdd: return {"ferry_float_add", bits};
    case UnitKind::FloatMultiply: return {"ferry_float_multiply", bits};
    case UnitKind::FloatDivide: return {"ferry_float_divide", bits};
    case UnitKind::FloatSqrt: return {"ferry_float_sqrt", bits};
    case UnitKind::FloatFloor: return {"ferry_float_integral", bits + ", .MODE(0)"};
    case UnitKind::FloatCeil: return {"ferry_float_integral", bits + ", .MODE(1)"};
    case UnitKind::FloatRint: return {"ferry_float_integral", bits + ", .MODE(2)"};
    case UnitKind::FloatMin: return {"ferry_float_extreme", bits + ", .IS_MAX(0)"};
    case UnitKind::FloatMax: return {"ferry_float_extreme", bits + ", .IS_MAX(1)"};
    case UnitKind::FloatEqual: return {"ferry_float_compare", bits + ", .IF_LESS(0), .IF_EQUAL(1)"};
    case UnitKind::FloatLess: return {"ferry_float_compare", bits + ", .IF_LESS(1), .IF_EQUAL(0)"};
    case UnitKind::FloatLessOrEqual: return {"ferry_float_compare", bits + ", .IF_LESS(1), .IF_EQUAL(1)"};
    case UnitKind::FloatFromInteger:
      return {"ferry_float_from_integer",
              fmt::format(".BITS({}), .INTEGER_BITS({})", shape.resultBits, shape.firstBits)};
    case UnitKind::FloatToInteger:
      return {"ferry_float_to_integer", fmt::format("{}, .INTEGER_BITS({})", bits, shape.resultBits)};
    case UnitKind::FloatResize: return {shape.firstBits == 32 ? "ferry_float_widen" : "ferry_float_narrow", ""};
    case UnitKind::Multiply:
      return {"ferry_multiply", fmt::format(".A_BITS({}), .B_BITS({}), .RESULT_BITS({})", shape.firstBits,
                                            shape.secondBits, shape.resultBits)};
    case UnitKind::Divide: return {"ferry_divide", bits + ", .IS_REMAINDER(0)"};
    case UnitKind::Remainder: return {"ferry_divide", bits + ", .IS_REMAINDER(1)"};
  }
  return {};
}

void addFiles(const std::string& module, std::set<std::string>& files) {
  // All use ferry_cut too.
  static const std::map<std::string, std::vector<std::string>> uses = {
      {"ferry_divide", {"ferry_wide_add"}},
      {"ferry_float_add", {"ferry_wide_add", "ferry_normalise", "ferry_float_round"}},
      {"ferry_float_divide", {"ferry_float_unpack", "ferry_digit", "ferry_wide_add", "ferry_float_pack"}},
      {"ferry_float_from_integer", {"ferry_wide_add", "ferry_normalise", "ferry_float_round"}},
      {"ferry_float_integral", {"ferry_wide_add"}},
      {"ferry_float_multiply", {"ferry_multiply", "ferry_normalise", "ferry_float_pack"}},
      {"ferry_float_narrow", {"ferry_float_pack"}},
      {"ferry_float_pack", {"ferry_float_round"}},
      {"ferry_float_sqrt", {"ferry_float_unpack", "ferry_digit", "ferry_wide_add", "ferry_float_round"}},
      {"ferry_float_to_integer", {"ferry_wide_add"}},
      {"ferry_float_unpack", {"ferry_normalise"}},
      {"ferry_float_widen", {"ferry_float_unpack"}},
      {"ferry_multiply", {"ferry_wide_add"}},
  };
  files.insert(module + ".sv");
  if (auto found = uses.find(module); found != uses.end()) {
    for (const std::string& used : found->second) addFiles(used, files);
  }
}

}  // namespace

// Each stage takes as many steps as fit, which gives the fewest stages. A step that is too slow has one to itself.
Unit planUnit(const UnitShape& shape, double stageNanos) {
  auto [module, parameters] = sourceOf(shape);
  UnitCost cost = shape.kind == UnitKind::Multiply ? multiplierCost(shape.firstBits, shape.secondBits, shape.resultBits)
                                                   : measuredCost(module, parameters);
  std::set<std::string> files = {"ferry_cut.sv"};
  addFiles(module, files);
  Unit unit{module, "", {files.begin(), files.end()}, 0, 0, 0, {.luts = cost.luts, .dspBlocks = cost.dspBlocks}};

  std::string cuts;
  double nanos = cost.steps.front().nanos;
  double hiddenBits = 0;
  for (size_t step = 1; step < cost.steps.size(); step++) {
    double next = cost.steps[step].nanos;
    bool isCut = next > 0 && kRegisterNanos + nanos + next > stageNanos + kRoundingNanos;
    cuts.insert(cuts.begin(), isCut ? '1' : '0');
    if (isCut) {
      if (unit.latency++ == 0) unit.inputNanos = nanos;
      unit.area.flipFlops += cost.steps[step - 1].flipFlops;
      hiddenBits += cost.steps[step - 1].hiddenBits;
      nanos = 0;
    }
    nanos += next;
  }
  if (unit.latency == 0) {
    unit.inputNanos = nanos;
  } else {
    unit.outputNanos = kRegisterNanos + nanos;
  }
  // With fewer registers, a wait is more often too short for a shift register.
  if (unit.latency < 8) unit.area.flipFlops += hiddenBits * (1 - unit.latency / static_cast<double>(cuts.size()));
  unit.parameters = fmt::format("{}{}.CUTS({}'b{})", parameters, parameters.empty() ? "" : ", ", cuts.size(), cuts);
  return unit;
}

}  // namespace ferry::jit::rtl
