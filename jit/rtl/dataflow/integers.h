// Java's operations on integers, built from the cheapest operators that give them.
#pragma once

#include "jit/rtl/dataflow/builder.h"

namespace ferry::jit::rtl {

Value* multiply(Builder& out, Value* left, Value* right);
// The upper 64 bits of the signed product of two longs.
Value* multiplyHigh(Builder& out, Value* left, Value* right);
// Any value if the divisor is zero.
Value* divide(Builder& out, Value* dividend, Value* divisor);
Value* remainder(Builder& out, Value* dividend, Value* divisor);

// These have the width of their input.
Value* absolute(Builder& out, Value* value);
Value* bitCount(Builder& out, Value* value);
Value* leadingZeros(Builder& out, Value* value);
Value* trailingZeros(Builder& out, Value* value);
Value* reverseBytes(Builder& out, Value* value);

}  // namespace ferry::jit::rtl
