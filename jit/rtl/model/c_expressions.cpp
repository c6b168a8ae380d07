#include "jit/rtl/model/c_expressions.h"

#include <fmt/format.h>

namespace ferry::jit::rtl {
namespace {

std::string cut(const std::string& expression, unsigned bits) {
  return bits >= 64 ? expression : fmt::format("({}) & {}", expression, cLiteralOf(maskOf(bits)));
}

std::string signedOf(const std::string& operand, unsigned bits) {
  return fmt::format("to_signed({}, {})", operand, bits);
}

std::string expressionOfUnit(const Value& value, const std::vector<std::string>& operands) {
  unsigned bits = value.inputs[0]->bits;
  std::string a = fmt::format("to_float{}({})", bits, operands.front());
  std::string b = fmt::format("to_float{}({})", bits, operands.back());
  auto bitsOf = [&](const std::string& number) { return fmt::format("from_float{}({})", value.bits, number); };
  auto call = [&](std::string_view name) { return bitsOf(fmt::format("{}{}({})", name, bits == 32 ? "f" : "", a)); };
  auto divide = [&](std::string_view name) {
    return cut(fmt::format("{}({}, {})", name, signedOf(operands[0], bits), signedOf(operands[1], bits)), value.bits);
  };
  switch (static_cast<UnitKind>(value.immediate)) {
    case UnitKind::FloatAdd: return bitsOf(a + " + " + b);
    case UnitKind::FloatMultiply: return bitsOf(a + " * " + b);
    case UnitKind::FloatDivide: return bitsOf(a + " / " + b);
    case UnitKind::FloatSqrt: return call("sqrt");
    case UnitKind::FloatFloor: return call("floor");
    case UnitKind::FloatCeil: return call("ceil");
    case UnitKind::FloatRint: return call("rint");
    case UnitKind::FloatMin: return bitsOf(fmt::format("least_of({}, {})", a, b));
    case UnitKind::FloatMax: return bitsOf(fmt::format("greatest_of({}, {})", a, b));
    case UnitKind::FloatEqual: return a + " == " + b;
    case UnitKind::FloatLess: return a + " < " + b;
    case UnitKind::FloatLessOrEqual: return a + " <= " + b;
    case UnitKind::FloatFromInteger: return bitsOf(signedOf(operands[0], bits));
    case UnitKind::FloatToInteger: return cut(fmt::format("saturated({}, {})", a, value.bits), value.bits);
    case UnitKind::FloatResize: return bitsOf(a);
    case UnitKind::Multiply: return cut(operands[0] + " * " + operands[1], value.bits);
    case UnitKind::Divide: return divide("quotient_of");
    case UnitKind::Remainder: return divide("remainder_of");
  }
  return {};
}

}  // namespace

std::string cLiteralOf(uint64_t bits) { return fmt::format("{:#x}UL", bits); }

std::string cCombinationOf(Kind kind, unsigned bits, const std::string& left, const std::string& right) {
  switch (kind) {
    case Kind::Min:
    case Kind::Max:
      return fmt::format("{} {} {} ? {} : {}", signedOf(left, bits), kind == Kind::Min ? '<' : '>',
                         signedOf(right, bits), left, right);
    case Kind::And: return left + " & " + right;
    case Kind::Or: return left + " | " + right;
    case Kind::Xor: return left + " ^ " + right;
    default: return cut(left + " + " + right, bits);
  }
}

std::string cExpressionOf(const Value& value, const std::vector<std::string>& operands) {
  const std::string& a = operands.front();
  const std::string& b = operands.back();
  unsigned inputBits = value.inputs[0]->bits;
  switch (value.kind) {
    case Kind::Subtract: return cut(a + " - " + b, value.bits);
    case Kind::Multiply: return cut(a + " * " + b, value.bits);
    case Kind::Not: return a + " ^ " + cLiteralOf(maskOf(value.bits));
    case Kind::ShiftLeft: return cut(a + " << " + b, value.bits);
    case Kind::ShiftRight: return cut(signedOf(a, inputBits) + " >> " + b, value.bits);
    case Kind::ShiftRightUnsigned: return a + " >> " + b;
    case Kind::Equal: return a + " == " + b;
    case Kind::Less: return signedOf(a, inputBits) + " < " + signedOf(b, inputBits);
    case Kind::Below: return a + " < " + b;
    case Kind::Select: return fmt::format("{} ? {} : {}", a, operands[1], b);
    case Kind::SignExtend: return cut(signedOf(a, inputBits), value.bits);
    case Kind::Slice: return cut(fmt::format("{} >> {}", a, value.immediate), value.bits);
    case Kind::Lookup: return fmt::format("table{}[{}]", value.immediate, a);
    case Kind::Unit: return expressionOfUnit(value, operands);
    default: return cCombinationOf(value.kind, value.bits, a, b);
  }
}

}  // namespace ferry::jit::rtl
