// Arithmetic, in the instructions that every x86-64 processor has. What needs more is a call.
#include <bit>

#include "jit/quick/generator.h"
#include "jit/runtime/runtime_calls.h"
#include "vm/bytecode/arithmetic.h"

namespace ferry::jit::quick {
namespace {

template <typename T>
const void* realFunction(MathFunction function) {
  switch (function) {
    case MathFunction::Min:
      return functionAddress(+[](T a, T b) { return a < b || std::isnan(a) || (a == b && std::signbit(a)) ? a : b; });
    case MathFunction::Max:
      return functionAddress(+[](T a, T b) { return a > b || std::isnan(a) || (a == b && std::signbit(b)) ? a : b; });
    case MathFunction::Floor: return functionAddress(+[](T a) { return std::floor(a); });
    case MathFunction::Ceil: return functionAddress(+[](T a) { return std::ceil(a); });
    case MathFunction::Rint: return functionAddress(+[](T a) { return std::rint(a); });
    case MathFunction::Fma: return functionAddress(+[](T a, T b, T c) { return std::fma(a, b, c); });
    default: fatal("quick code has no pattern for a function of floats");
  }
}

template <typename T>
const void* bitFunction(MathFunction function) {
  switch (function) {
    case MathFunction::BitCount: return functionAddress(+[](T bits) -> T { return std::popcount(bits); });
    case MathFunction::LeadingZeros: return functionAddress(+[](T bits) -> T { return std::countl_zero(bits); });
    case MathFunction::TrailingZeros: return functionAddress(+[](T bits) -> T { return std::countr_zero(bits); });
    default: fatal("quick code has no pattern for a function of integers");
  }
}

template <typename Real>
const void* truncation(Type to) {
  return to == Type::Int ? functionAddress(vm::arithmetic::truncate<int32_t, Real>)
                         : functionAddress(vm::arithmetic::truncate<int64_t, Real>);
}

bool isReal(Type type) { return type == Type::Float || type == Type::Double; }

int signBitOf(Type type) { return type == Type::Float ? 31 : 63; }

}  // namespace

void Generator::compare(Node* left, Node* right) {
  if (isReal(left->type)) {
    Xbyak::Xmm first = places_.useFloat(left);
    Xbyak::Xmm second = places_.useFloat(right);
    return left->type == Type::Float ? ucomiss(first, second) : ucomisd(first, second);
  }
  Xbyak::Reg first = sized(places_.use(left), left->type);
  std::optional<int32_t> constant = immediateOf(right);
  if (constant) {
    cmp(first, *constant);
  } else {
    cmp(first, sized(places_.use(right), left->type));
  }
}

void Generator::generateArithmetic(Node* node) {
  Node* input = node->inputs[0];
  switch (node->op) {
    case Op::Math: return generateMath(node);
    case Op::Convert: return generateConversion(node);
    case Op::ZeroExtend: {
      Reg64 narrow = places_.use(input);
      return mov(places_.define(node).cvt32(), narrow.cvt32());
    }
    case Op::Reinterpret: places_.move({{Place::of(rax), places_.placeOf(input)}}); return give(node);
    case Op::Negate:
      if (!isReal(node->type)) return neg(sized(places_.defineAs(node, input), node->type));
      movq(rax, places_.useFloat(input));
      btc(rax, signBitOf(node->type));
      return give(node);
    case Op::Narrow: {
      Reg64 result = places_.defineAs(node, input);
      switch (static_cast<BasicType>(node->immediate)) {
        case BasicType::Boolean: return and_(result.cvt32(), 1);
        case BasicType::Byte: return movsx(result.cvt32(), result.cvt8());
        case BasicType::Char: return movzx(result.cvt32(), result.cvt16());
        default: return movsx(result.cvt32(), result.cvt16());
      }
    }
    case Op::ThreeWay:
      compare(input, node->inputs[1]);
      if (isReal(input->type)) {
        seta(al);
      } else {
        setg(al);
      }
      if (isReal(input->type)) {
        setb(cl);
      } else {
        setl(cl);
      }
      if (node->immediate > 0) {
        Label ordered;
        jnp(ordered, T_SHORT);
        xchg(eax, ecx);
        L(ordered);
      }
      sub(al, cl);
      return movsx(places_.define(node).cvt32(), al);
    default: return isReal(node->type) ? generateFloats(node) : generateIntegers(node);
  }
}

void Generator::generateIntegers(Node* node) {
  if (node->op == Op::Divide || node->op == Op::Remainder) return generateDivision(node);
  std::optional<int32_t> constant = immediateOf(node->inputs[1]);
  Xbyak::Reg right = constant ? Xbyak::Reg(ecx) : sized(places_.use(node->inputs[1]), node->type);
  Xbyak::Reg result = sized(places_.defineAs(node, node->inputs[0]), node->type);
  bool shifts = node->op >= Op::ShiftLeft && node->op <= Op::ShiftRightUnsigned;
  if (shifts && !constant) mov(ecx, right.cvt32());
  int count = constant.value_or(0) & (static_cast<int>(result.getBit()) - 1);
  switch (node->op) {
    case Op::Add: return constant ? add(result, *constant) : add(result, right);
    case Op::Subtract: return constant ? sub(result, *constant) : sub(result, right);
    case Op::Multiply: return constant ? imul(result, result, *constant) : imul(result, right);
    case Op::And: return constant ? and_(result, *constant) : and_(result, right);
    case Op::Or: return constant ? or_(result, *constant) : or_(result, right);
    case Op::Xor: return constant ? xor_(result, *constant) : xor_(result, right);
    case Op::ShiftLeft: return constant ? shl(result, count) : shl(result, cl);
    case Op::ShiftRight: return constant ? sar(result, count) : sar(result, cl);
    case Op::ShiftRightUnsigned: return constant ? shr(result, count) : shr(result, cl);
    default: fatal("quick code has no pattern for an integer operation");
  }
}

// The processor faults on the one quotient that overflows, so a divisor of -1 goes round it.
void Generator::generateDivision(Node* node) {
  Xbyak::Reg divisor = sized(places_.use(node->inputs[1]), node->type);
  mov(rax, places_.use(node->inputs[0]));
  Label divides;
  Label done;
  if (immediateOf(node->inputs[1]).value_or(-1) == -1) {
    cmp(divisor, -1);
    jne(divides, T_SHORT);
    neg(rax);
    mov(edx, 0);
    jmp(done, T_SHORT);
  }
  L(divides);
  if (node->type == Type::Long) {
    cqo();
  } else {
    cdq();
  }
  idiv(divisor);
  L(done);
  mov(places_.define(node), node->op == Op::Divide ? rax : rdx);
}

void Generator::generateFloats(Node* node) {
  bool isSingle = node->type == Type::Float;
  if (node->op == Op::Remainder) {
    return callLeaf(node, isSingle ? functionAddress(+[](float a, float b) { return std::fmod(a, b); })
                                   : functionAddress(+[](double a, double b) { return std::fmod(a, b); }));
  }
  Xbyak::Xmm right = places_.useFloat(node->inputs[1]);
  Xbyak::Xmm result = places_.defineFloatAs(node, node->inputs[0]);
  switch (node->op) {
    case Op::Add: return isSingle ? addss(result, right) : addsd(result, right);
    case Op::Subtract: return isSingle ? subss(result, right) : subsd(result, right);
    case Op::Multiply: return isSingle ? mulss(result, right) : mulsd(result, right);
    case Op::Divide: return isSingle ? divss(result, right) : divsd(result, right);
    default: fatal("quick code has no pattern for a floating-point operation");
  }
}

void Generator::generateConversion(Node* node) {
  Node* input = node->inputs[0];
  if (input->type == Type::Condition) return generateChoice(node, input, graph_.intConstant(1), graph_.intConstant(0));
  if (!isReal(input->type) && !isReal(node->type)) {
    Reg64 result = places_.defineAs(node, input);
    return input->type == Type::Int ? movsxd(result, result.cvt32()) : void();
  }
  if (!isReal(input->type)) {
    Xbyak::Reg integer = sized(places_.use(input), input->type);
    Xbyak::Xmm result = places_.defineFloat(node);
    xorps(result, result);
    return node->type == Type::Float ? cvtsi2ss(result, integer) : cvtsi2sd(result, integer);
  }
  bool isSingle = input->type == Type::Float;
  if (isReal(node->type)) {
    Xbyak::Xmm result = places_.defineFloatAs(node, input);
    return isSingle ? cvtss2sd(result, result) : cvtsd2ss(result, result);
  }
  // The processor gives the least integer for all that does not fit.
  Xbyak::Xmm real = places_.useFloat(input);
  Detour& slow = leafDetour(isSingle ? truncation<float>(node->type) : truncation<double>(node->type), {input});
  Xbyak::Reg result = sized(rax, node->type);
  if (isSingle) {
    cvttss2si(result, real);
  } else {
    cvttsd2si(result, real);
  }
  cmp(result, 1);
  jo(slow.start);
  L(slow.resume);
  give(node);
}

void Generator::generateMath(Node* node) {
  auto function = static_cast<MathFunction>(node->immediate);
  Node* input = node->inputs[0];
  if (isReal(node->type)) {
    if (function == MathFunction::Sqrt) {
      Xbyak::Xmm result = places_.defineFloatAs(node, input);
      return sqrtsd(result, result);
    }
    if (function != MathFunction::Abs) {
      return callLeaf(node, node->type == Type::Float ? realFunction<float>(function) : realFunction<double>(function));
    }
    movq(rax, places_.useFloat(input));
    btr(rax, signBitOf(node->type));
    return give(node);
  }
  Xbyak::Reg first = sized(places_.use(input), node->type);
  Xbyak::Reg last = sized(places_.use(node->inputs.back()), node->type);
  Xbyak::Reg result = sized(rax, node->type);
  mov(result, first);
  switch (function) {
    case MathFunction::Abs:
      neg(result);
      cmovs(result, first);
      break;
    case MathFunction::Min:
    case MathFunction::Max:
      cmp(result, last);
      if (function == MathFunction::Min) {
        cmovg(result, last);
      } else {
        cmovl(result, last);
      }
      break;
    case MathFunction::MultiplyHigh:
      imul(last);
      mov(rax, rdx);
      break;
    case MathFunction::ReverseBytes:
      if (node->type == Type::Long) {
        bswap(rax);
      } else {
        bswap(eax);
      }
      break;
    default:
      return callLeaf(node,
                      node->type == Type::Long ? bitFunction<uint64_t>(function) : bitFunction<uint32_t>(function));
  }
  give(node);
}

}  // namespace ferry::jit::quick
