#include "jit/rtl/dataflow/integers.h"

#include <bit>

namespace ferry::jit::rtl {
namespace {

// More adders than this are slower and larger than a DSP block.
constexpr size_t kMostShiftedTerms = 3;

struct SignedDigit {
  unsigned place;
  bool isNegative;
};

// The non-adjacent form, which has the fewest digits: 31 is 32 - 1. The highest comes first.
std::vector<SignedDigit> signedDigitsOf(uint64_t number, unsigned bits) {
  std::vector<SignedDigit> digits;
  for (unsigned place = 0; place < bits; place++, number >>= 1) {
    if ((number & 1) == 0) continue;
    bool isNegative = (number & 2) != 0;
    digits.insert(digits.begin(), {place, isNegative});
    number += isNegative ? 1 : -1;
  }
  return digits;
}

bool isNonNegative(const Value* value) { return value->possibleOnes >> (value->bits - 1) == 0; }

Value* signsOf(Builder& out, Value* value) { return out.binary(Kind::ShiftRight, value, value->bits - 1); }

// Granlund and Montgomery, "Division by Invariant Integers using Multiplication". The divisor is at least 2.
Value* divideByConstant(Builder& out, Value* dividend, uint64_t divisor) {
  unsigned bits = dividend->bits;
  auto log = static_cast<unsigned>(std::bit_width(divisor - 1));
  if (std::has_single_bit(divisor)) {
    Value* bias = out.binary(Kind::And, signsOf(out, dividend), divisor - 1);
    return out.binary(Kind::ShiftRight, out.binary(Kind::Add, dividend, bias), log);
  }
  auto factor = static_cast<uint64_t>((static_cast<unsigned __int128>(1) << (bits + log - 1)) / divisor + 1);
  Value* high = nullptr;
  if (bits == 64) {
    high = out.binary(Kind::Add, multiplyHigh(out, dividend, out.constant(64, factor)), dividend);
  } else {
    // As unsigned, a negative dividend is too large by 2^32.
    Value* product = out.pure(Kind::Multiply, 64, {dividend, out.constant(32, factor)});
    high =
        out.binary(Kind::Subtract, out.slice(product, 32, 32), out.binary(Kind::And, signsOf(out, dividend), factor));
  }
  return out.binary(Kind::Subtract, out.binary(Kind::ShiftRight, high, log - 1), signsOf(out, dividend));
}

Value* countOnes(Builder& out, Value* value, unsigned lowest, unsigned bits) {
  constexpr unsigned kCountBits = 7;
  if (bits == 1) return out.slice(out.slice(value, 1, lowest), kCountBits);
  Value* lower = countOnes(out, value, lowest, bits / 2);
  return out.binary(Kind::Add, lower, countOnes(out, value, lowest + bits / 2, bits / 2));
}

// By bisection. `fromTop` says from which end.
Value* countZeros(Builder& out, Value* value, bool fromTop) {
  Value* count = out.constant(value->bits, 0);
  Value* rest = value;
  for (unsigned half = value->bits / 2; half > 0; half /= 2) {
    Value* near = out.slice(rest, half, fromTop ? half : 0);
    Value* isEmpty = out.isZero(near);
    Value* bit = out.binary(Kind::ShiftLeft, out.slice(isEmpty, value->bits), std::countr_zero(half));
    count = out.either(count, bit);
    rest = out.select(isEmpty, out.slice(rest, half, fromTop ? 0 : half), near);
  }
  return out.select(out.isZero(value), out.constant(value->bits, value->bits), count);
}

}  // namespace

Value* multiply(Builder& out, Value* left, Value* right) {
  if (left->isConstant()) std::swap(left, right);
  std::vector<SignedDigit> digits = signedDigitsOf(right->immediate, right->bits);
  if (!right->isConstant() || digits.size() > kMostShiftedTerms) return out.binary(Kind::Multiply, left, right);
  Value* sum = out.constant(left->bits, 0);
  for (auto [place, isNegative] : digits) {
    sum = out.binary(isNegative ? Kind::Subtract : Kind::Add, sum, out.binary(Kind::ShiftLeft, left, place));
  }
  return sum;
}

Value* multiplyHigh(Builder& out, Value* left, Value* right) {
  auto product = [&](unsigned leftLowest, unsigned rightLowest) {
    return out.pure(Kind::Multiply, 64, {out.slice(left, 32, leftLowest), out.slice(right, 32, rightLowest)});
  };
  auto upper = [&](Value* value) { return out.slice(value, 64, 32); };
  Value* first = out.binary(Kind::Add, product(32, 0), upper(product(0, 0)));
  Value* second = out.binary(Kind::Add, product(0, 32), out.binary(Kind::And, first, maskOf(32)));
  Value* high = out.binary(Kind::Add, out.binary(Kind::Add, product(32, 32), upper(first)), upper(second));
  Value* ofLeft = out.both(signsOf(out, left), right);
  return out.binary(Kind::Subtract, high, out.binary(Kind::Add, ofLeft, out.both(signsOf(out, right), left)));
}

Value* divide(Builder& out, Value* dividend, Value* divisor) {
  if (divisor->isConstant(1)) return dividend;
  if (divisor->isConstant() && divisor->signedConstant() > 1)
    return divideByConstant(out, dividend, divisor->immediate);
  return out.unit(UnitKind::Divide, dividend->bits, {dividend, divisor});
}

Value* remainder(Builder& out, Value* dividend, Value* divisor) {
  if (!divisor->isConstant() || divisor->signedConstant() < 1) {
    return out.unit(UnitKind::Remainder, dividend->bits, {dividend, divisor});
  }
  if (std::has_single_bit(divisor->immediate) && isNonNegative(dividend)) {
    return out.binary(Kind::And, dividend, divisor->immediate - 1);
  }
  return out.binary(Kind::Subtract, dividend, multiply(out, divide(out, dividend, divisor), divisor));
}

Value* absolute(Builder& out, Value* value) {
  Value* negated = out.binary(Kind::Subtract, out.constant(value->bits, 0), value);
  return out.select(out.slice(value, 1, value->bits - 1), negated, value);
}

Value* bitCount(Builder& out, Value* value) { return out.slice(countOnes(out, value, 0, value->bits), value->bits); }

Value* leadingZeros(Builder& out, Value* value) { return countZeros(out, value, /*fromTop=*/true); }

Value* trailingZeros(Builder& out, Value* value) { return countZeros(out, value, /*fromTop=*/false); }

Value* reverseBytes(Builder& out, Value* value) {
  Value* reversed = out.constant(value->bits, 0);
  for (unsigned lowest = 0; lowest < value->bits; lowest += 8) {
    Value* byte = out.slice(out.slice(value, 8, lowest), value->bits);
    reversed = out.either(reversed, out.binary(Kind::ShiftLeft, byte, value->bits - 8 - lowest));
  }
  return reversed;
}

}  // namespace ferry::jit::rtl
