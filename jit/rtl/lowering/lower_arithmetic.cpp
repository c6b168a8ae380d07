// From each operation of the graph to the code that lowers it, and the operations that touch no memory.
#include <bit>

#include "jit/rtl/dataflow/integers.h"
#include "jit/rtl/lowering/lowering.h"
#include "jit/rtl/lowering/refusal.h"

namespace ferry::jit::rtl {
namespace {

bool isFloating(Type type) { return type == Type::Float || type == Type::Double; }

uint64_t signOf(const Value* value) { return uint64_t{1} << (value->bits - 1); }

// For a power of two whose reciprocal is a normal number, so that multiplying by that gives the same bits.
std::optional<uint64_t> exactReciprocalOf(const Value* divisor) {
  unsigned fractionBits = divisor->bits == 32 ? 23 : 52;
  uint64_t twiceBias = maskOf(divisor->bits - 1 - fractionBits) - 1;
  uint64_t exponent = (divisor->immediate & ~signOf(divisor)) >> fractionBits;
  if (!divisor->isConstant() || (divisor->immediate & maskOf(fractionBits)) != 0) return std::nullopt;
  if (exponent == 0 || exponent >= twiceBias) return std::nullopt;
  return (divisor->immediate & signOf(divisor)) | (twiceBias - exponent) << fractionBits;
}

}  // namespace

unsigned bitsOf(Type type) {
  switch (type) {
    case Type::Condition: return 1;
    case Type::Reference: return kHandleBits;
    case Type::Long:
    case Type::Double: return 64;
    default: return 32;
  }
}

Value* Lowering::lowerNode(Node* node) {
  auto input = [&](size_t index) { return valueOf(node->inputs[index]); };
  switch (node->op) {
    case Op::Pi:
    case Op::Fence:
    case Op::MonitorEnter: return nullptr;  // The host holds the lock of a synchronized method.
    case Op::MonitorExit:
    case Op::CanStore: return out_.truth(true);  // The MMU checks the types of the references that are stored.
    case Op::Parameter: return hostInput(*hostPathOf(node), bitsOf(node->type));
    case Op::Add... Op::ShiftRightUnsigned:
    case Op::Equal... Op::Below: {
      Value* left = input(0);
      return isFloating(node->inputs[0]->type) ? lowerFloats(node->op, left, input(1))
                                               : lowerIntegers(node->op, left, input(1));
    }
    case Op::Negate:
      return isFloating(node->type) ? out_.binary(Kind::Xor, input(0), signOf(input(0)))
                                    : out_.binary(Kind::Subtract, out_.constant(bitsOf(node->type), 0), input(0));
    case Op::Not: return out_.negation(input(0));
    case Op::Convert: return lowerConversion(node);
    case Op::ZeroExtend: return out_.slice(input(0), bitsOf(Type::Long));
    case Op::Narrow: {
      auto type = static_cast<BasicType>(node->immediate);
      Value* cut = out_.slice(input(0), type == BasicType::Boolean ? 1 : 8U << vm::sizeShift(type));
      bool isSigned = type == BasicType::Byte || type == BasicType::Short;
      return isSigned ? out_.resize(cut, bitsOf(Type::Int)) : out_.slice(cut, bitsOf(Type::Int));
    }
    case Op::Reinterpret: return input(0);
    case Op::Math: return lowerMath(node);
    case Op::ThreeWay: return lowerThreeWay(node);
    case Op::Select: {
      std::array operands = {input(0), input(1), input(2)};
      return out_.select(operands[0], operands[1], operands[2]);
    }
    case Op::ClassWord: return loadHeader(memories_.ofClasses(node->object()), input(0));
    case Op::ArrayLength: return lengthOf(node->object());
    case Op::InstanceOf: return lowerInstanceOf(node);
    case Op::Load: return lowerLoad(node);
    case Op::Store: lowerStore(node); return nullptr;
    case Op::NewArray:
    case Op::RuntimeCall: return lowerAllocation(node);
    case Op::Check: lowerCheck(node); return nullptr;
    default: throw Refusal{out_.line, "there is no hardware for " + jit::nameOf(*node), "do that outside the method"};
  }
}

Value* Lowering::lowerIntegers(Op op, Value* left, Value* right) {
  auto shift = [&](Kind kind) { return out_.binary(kind, left, out_.slice(right, std::countr_zero(left->bits))); };
  switch (op) {
    case Op::Add: return out_.binary(Kind::Add, left, right);
    case Op::Subtract: return out_.binary(Kind::Subtract, left, right);
    case Op::Multiply: return multiply(out_, left, right);
    case Op::Divide: return divide(out_, left, right);
    case Op::Remainder: return remainder(out_, left, right);
    case Op::And: return out_.binary(Kind::And, left, right);
    case Op::Or: return out_.binary(Kind::Or, left, right);
    case Op::Xor: return out_.binary(Kind::Xor, left, right);
    case Op::ShiftLeft: return shift(Kind::ShiftLeft);
    case Op::ShiftRight: return shift(Kind::ShiftRight);
    case Op::ShiftRightUnsigned: return shift(Kind::ShiftRightUnsigned);
    case Op::Equal: return out_.compare(Kind::Equal, left, right);
    case Op::Less: return out_.compare(Kind::Less, left, right);
    default: return out_.compare(Kind::Below, left, right);
  }
}

Value* Lowering::lowerFloats(Op op, Value* left, Value* right) {
  unsigned bits = left->bits;
  switch (op) {
    case Op::Add: return out_.unit(UnitKind::FloatAdd, bits, {left, right});
    case Op::Subtract: return lowerFloats(Op::Add, left, out_.binary(Kind::Xor, right, signOf(right)));
    case Op::Multiply: return out_.unit(UnitKind::FloatMultiply, bits, {left, right});
    case Op::Divide:
      if (auto reciprocal = exactReciprocalOf(right))
        return lowerFloats(Op::Multiply, left, out_.constant(bits, *reciprocal));
      return out_.unit(UnitKind::FloatDivide, bits, {left, right});
    case Op::Equal: return out_.unit(UnitKind::FloatEqual, 1, {left, right});
    case Op::Less: return out_.unit(UnitKind::FloatLess, 1, {left, right});
    default: return out_.unit(UnitKind::FloatLessOrEqual, 1, {left, right});
  }
}

Value* Lowering::lowerConversion(Node* node) {
  Type from = node->inputs[0]->type;
  Value* value = valueOf(node->inputs[0]);
  unsigned bits = bitsOf(node->type);
  if (from == Type::Condition) return out_.slice(value, bits);
  if (isFloating(from)) {
    return out_.unit(isFloating(node->type) ? UnitKind::FloatResize : UnitKind::FloatToInteger, bits, {value});
  }
  if (!isFloating(node->type)) return out_.resize(value, bits);
  if (!value->isConstant()) return out_.unit(UnitKind::FloatFromInteger, bits, {value});
  return out_.constant(bits, node->type == Type::Float
                                 ? std::bit_cast<uint32_t>(static_cast<float>(value->signedConstant()))
                                 : std::bit_cast<uint64_t>(static_cast<double>(value->signedConstant())));
}

Value* Lowering::lowerMath(Node* node) {
  Value* first = valueOf(node->inputs.front());
  Value* last = valueOf(node->inputs.back());
  bool floats = isFloating(node->type);
  switch (static_cast<MathFunction>(node->immediate)) {
    case MathFunction::Sqrt: return out_.unit(UnitKind::FloatSqrt, first->bits, {first});
    case MathFunction::Floor: return out_.unit(UnitKind::FloatFloor, first->bits, {first});
    case MathFunction::Ceil: return out_.unit(UnitKind::FloatCeil, first->bits, {first});
    case MathFunction::Rint: return out_.unit(UnitKind::FloatRint, first->bits, {first});
    case MathFunction::Abs: return floats ? out_.binary(Kind::And, first, ~signOf(first)) : absolute(out_, first);
    case MathFunction::Min:
      return floats ? out_.unit(UnitKind::FloatMin, first->bits, {first, last}) : out_.binary(Kind::Min, first, last);
    case MathFunction::Max:
      return floats ? out_.unit(UnitKind::FloatMax, first->bits, {first, last}) : out_.binary(Kind::Max, first, last);
    case MathFunction::MultiplyHigh: return multiplyHigh(out_, first, last);
    case MathFunction::BitCount: return bitCount(out_, first);
    case MathFunction::LeadingZeros: return leadingZeros(out_, first);
    case MathFunction::TrailingZeros: return trailingZeros(out_, first);
    default: return reverseBytes(out_, first);
  }
}

Value* Lowering::lowerThreeWay(Node* node) {
  Value* left = valueOf(node->inputs[0]);
  Value* right = valueOf(node->inputs[1]);
  auto test = [&](Op op, Value* first, Value* second) {
    return isFloating(node->inputs[0]->type) ? lowerFloats(op, first, second) : lowerIntegers(op, first, second);
  };
  // What is neither on the one side nor equal is on the other, or unordered.
  int64_t otherwise = node->immediate != 0 ? node->immediate : 1;
  Value* isOpposite = otherwise > 0 ? test(Op::Less, left, right) : test(Op::Less, right, left);
  auto number = [&](int64_t value) { return out_.constant(bitsOf(Type::Int), value); };
  Value* rest = out_.select(test(Op::Equal, left, right), number(0), number(otherwise));
  return out_.select(isOpposite, number(-otherwise), rest);
}

void Lowering::lowerCheck(Node* node) {
  Node* test = withoutPi(node->inputs[0]);
  if (test->op == Op::Not) test = withoutPi(test->inputs[0]);
  std::string_view what = "a size is negative, or an index out of bounds";
  if (test->op == Op::Below) what = "an index is out of bounds";
  if (test->op == Op::InstanceOf) what = "a cast fails";
  if (test->op == Op::Equal) {
    what = test->inputs[0]->type == Type::Reference ? "a reference is null" : "a divisor is zero";
    if (test->inputs[1]->isSymbol()) what = "an object is not of a class that the kernel was generated for";
  }
  faultHereIf(out_.negation(valueOf(node->inputs[0])), what);
}

}  // namespace ferry::jit::rtl
