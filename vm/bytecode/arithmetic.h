// Java's arithmetic, where C++ leaves the same operation undefined.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "vm/classfile/descriptor.h"

namespace ferry::vm::arithmetic {

template <typename T>
using Unsigned = std::make_unsigned_t<T>;

template <typename T>
constexpr T add(T left, T right) {
  return static_cast<T>(static_cast<Unsigned<T>>(left) + static_cast<Unsigned<T>>(right));
}

template <typename T>
constexpr T subtract(T left, T right) {
  return static_cast<T>(static_cast<Unsigned<T>>(left) - static_cast<Unsigned<T>>(right));
}

template <typename T>
constexpr T multiply(T left, T right) {
  return static_cast<T>(static_cast<Unsigned<T>>(left) * static_cast<Unsigned<T>>(right));
}

// The divisor is not zero.
template <typename T>
constexpr T divide(T left, T right) {
  return right == -1 ? subtract<T>(0, left) : left / right;
}

template <typename T>
constexpr T remainder(T left, T right) {
  return right == -1 ? 0 : left % right;
}

template <typename T>
constexpr int shiftCount(int32_t count) {
  return count & (std::numeric_limits<Unsigned<T>>::digits - 1);
}

template <typename T>
constexpr T shiftLeft(T value, int32_t count) {
  return value << shiftCount<T>(count);
}

template <typename T>
constexpr T shiftRight(T value, int32_t count) {
  return value >> shiftCount<T>(count);
}

template <typename T>
constexpr T shiftRightUnsigned(T value, int32_t count) {
  return static_cast<T>(static_cast<Unsigned<T>>(value) >> shiftCount<T>(count));
}

// NaN becomes zero, and what is out of range the nearest integer.
template <typename Integer, typename Real>
Integer truncate(Real value) {
  using Limits = std::numeric_limits<Integer>;
  if (value >= static_cast<Real>(Limits::max())) return Limits::max();
  if (value <= static_cast<Real>(Limits::min())) return Limits::min();
  return std::isnan(value) ? 0 : static_cast<Integer>(value);
}

template <typename T>
constexpr int32_t compare(T left, T right, int32_t ifUnordered = 0) {
  if (left == right) return 0;
  if (left < right) return -1;
  return left > right ? 1 : ifUnordered;
}

// What a store to a field of that type, or a return, makes of an int.
constexpr int32_t narrow(int32_t value, BasicType type) {
  switch (type) {
    case BasicType::Boolean: return value & 1;
    case BasicType::Byte: return static_cast<int8_t>(value);
    case BasicType::Char: return static_cast<uint16_t>(value);
    case BasicType::Short: return static_cast<int16_t>(value);
    default: return value;
  }
}

}  // namespace ferry::vm::arithmetic
