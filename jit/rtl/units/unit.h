// The arithmetic that is too deep for one expression. Each unit is a module in jit/rtl/library with these ports:
//
//   input clock, input run, input a, input b (if it has two operands), output result
//
// It takes new operands in every cycle in which `run` is high, and holds still otherwise. It has no reset. A unit is a
// row of steps of logic, and planUnit puts as few registers between them as the clock allows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "jit/rtl/units/area.h"

namespace ferry::jit::rtl {

// All give Java's bits. A NaN result is any NaN.
enum class UnitKind : uint8_t {
  FloatAdd,
  FloatMultiply,
  FloatDivide,
  FloatSqrt,
  FloatFloor,
  FloatCeil,
  FloatRint,
  FloatMin,
  FloatMax,
  FloatEqual,  // These three give one bit, which is 0 if an operand is a NaN.
  FloatLess,
  FloatLessOrEqual,
  FloatFromInteger,  // From 32 or 64 signed bits.
  FloatToInteger,    // To 32 or 64 bits; it saturates.
  FloatResize,       // From float to double, or back.
  Multiply,          // Unsigned operands of 1 to 64 bits each; the low 1 to 128 bits of the product.
  Divide,            // Signed operands of 32 or 64 bits. A divisor of zero gives any value.
  Remainder,
};

struct UnitShape {
  UnitKind kind;
  unsigned firstBits;
  unsigned secondBits;  // 0 if there is no second operand.
  unsigned resultBits;

  auto operator<=>(const UnitShape&) const = default;
};

struct Unit {
  std::string module;
  std::string parameters;          // As they stand between `#(` and `)`.
  std::vector<std::string> files;  // In the library: its own, and those of the modules that it uses.
  unsigned latency;                // In cycles.
  double inputNanos;               // Of the logic before its first register; of all its logic if the latency is 0.
  double outputNanos;              // From the clock's edge to the result, if the latency is not 0.
  Area area;
};

// `stageNanos` is the time for one stage, from a clock's edge to the next register's input.
Unit planUnit(const UnitShape& shape, double stageNanos);

}  // namespace ferry::jit::rtl
