#include "jit/rtl/schedule/timing.h"

#include <algorithm>
#include <bit>

namespace ferry::jit::rtl {
namespace {

constexpr double kLutNanos = 0.3;
constexpr double kCarryNanosPerBit = 0.0285;
constexpr double kVariableNanos = 0.7;
// A cache adds up the number of the set before its first register.
constexpr double kCacheInputNanos = 0.9;
constexpr int kLoadLatency = 3;

Timing logic(double nanos, double luts) { return {.inputNanos = nanos, .area = {.luts = luts}}; }

double carryNanos(double bits) { return 0.7 + kCarryNanosPerBit * bits; }

unsigned significantBitsOf(const Value* value) { return std::max<unsigned>(std::bit_width(value->possibleOnes), 1); }

Timing ofUnit(const UnitShape& shape, double stageNanos) {
  Unit unit = planUnit(shape, stageNanos);
  return {static_cast<int>(unit.latency), unit.inputNanos, unit.outputNanos, unit.area, unit, shape};
}

Timing ofValue(const Value& value, double stageNanos) {
  if (value.inputs.empty()) return {};
  const Value* left = value.inputs.front();
  const Value* right = value.inputs.back();
  double bits = std::popcount(value.possibleOnes);
  double compared = std::max(significantBitsOf(left), significantBitsOf(right));
  switch (value.kind) {
    case Kind::Add:
    case Kind::Subtract: return logic(carryNanos(bits), right->isConstant() ? 2 : bits);
    case Kind::Multiply: {
      unsigned first = significantBitsOf(left);
      unsigned second = significantBitsOf(right);
      return ofUnit({UnitKind::Multiply, first, second, std::min(value.bits, first + second)}, stageNanos);
    }
    case Kind::And:
    case Kind::Or:
    case Kind::Xor: {
      bool isWiring = right->isConstant() || (left->possibleOnes & right->possibleOnes) == 0;
      // A LUT has room for several gates.
      return isWiring ? Timing{} : logic(kLutNanos / 2, bits / 2);
    }
    case Kind::ShiftLeft:
    case Kind::ShiftRight:
    case Kind::ShiftRightUnsigned: return right->isConstant() ? Timing{} : logic(4 * kLutNanos, 3 * bits);
    case Kind::Min:
    case Kind::Max: return logic(carryNanos(compared / 3) + kLutNanos, 1.7 * bits);
    case Kind::Equal:
      return logic(compared > 18 ? 3 * kLutNanos : 2 * kLutNanos, compared / (right->isConstant() ? 5 : 2.5));
    case Kind::Less:
    case Kind::Below: return logic(carryNanos(compared / 3), 0.7 * compared);
    case Kind::Select: return logic(kLutNanos, 0.8 * bits);
    case Kind::Lookup:
      return logic(left->bits > 6 ? 3 * kLutNanos : 2 * kLutNanos, bits * std::max((1U << left->bits) / 64, 1U));
    case Kind::Unit:
      return ofUnit(
          {static_cast<UnitKind>(value.immediate), left->bits, value.inputs.size() > 1 ? right->bits : 0, value.bits},
          stageNanos);
    case Kind::Load: return {kLoadLatency, kCacheInputNanos, kRegisterNanos + (value.memory->isArray ? kLutNanos : 0)};
    case Kind::Allocate: return {kLoadLatency, kCacheInputNanos, kRegisterNanos};
    case Kind::Store: return logic(kCacheInputNanos, 0);
    case Kind::Fault: return logic(2 * kLutNanos, 3);
    case Kind::Reduce: return {.inputNanos = carryNanos(right->bits), .area = {3.0 * right->bits, 2.0 * right->bits}};
    default: return {};
  }
}

}  // namespace

Timing timingOf(const Operation& operation, double stageNanos) {
  switch (operation.role) {
    case Role::Compute: return ofValue(*operation.value, stageNanos);
    case Role::Read: return logic(kVariableNanos, 0.7 * operation.value->bits);
    case Role::Prefetch: return logic(kCacheInputNanos, 0);
    case Role::Carry:
    case Role::Merge: return operation.value->isPlainDelay() ? Timing{} : logic(kLutNanos, 0.8 * operation.value->bits);
    case Role::Exit:
    case Role::Branch: return logic(2 * kLutNanos, 0);
    default: return {};
  }
}

}  // namespace ferry::jit::rtl
