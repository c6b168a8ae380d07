// Loops over arrays that the C library, or 64-bit arithmetic, does better than their Java bodies.
#include <cstring>
#include <vector>

#include "jit/runtime/runtime_calls.h"

namespace ferry::jit::runtime {
namespace {

using Wide = unsigned __int128;

const char* bytesOf(Object* array) { return array->at<char>(gc::kElementsOffset); }
uint32_t* digitsOf(Object* array) { return array->at<uint32_t>(gc::kElementsOffset); }

int32_t positionIn(Object* text, const void* found) {
  return found != nullptr ? static_cast<int32_t>(static_cast<const char*>(found) - bytesOf(text)) : -1;
}

// A magnitude has 32-bit digits, the most significant first. Limbs have 64 bits, the least significant first.
void readLimbs(const uint32_t* digits, int32_t length, uint64_t* limbs) {
  for (; length >= 2; length -= 2) *limbs++ = uint64_t{digits[length - 2]} << 32 | digits[length - 1];
  if (length == 1) *limbs = digits[0];
}

}  // namespace

int32_t haveEqualBytes(Object* left, Object* right) {
  return left->length() == right->length() && std::memcmp(bytesOf(left), bytesOf(right), left->length()) == 0 ? 1 : 0;
}

int32_t indexOfByte(Object* text, int32_t wanted, int32_t start, int32_t end) {
  if (wanted >> 8 != 0 || start >= end) return -1;
  return positionIn(text, std::memchr(bytesOf(text) + start, static_cast<uint8_t>(wanted), end - start));
}

int32_t indexOfBytes(Object* text, int32_t end, Object* wanted, int32_t length, int32_t start) {
  return start < end ? positionIn(text, memmem(bytesOf(text) + start, end - start, bytesOf(wanted), length)) : -1;
}

int32_t multiplyAndAdd(Object* sum, Object* digits, int32_t offset, int32_t length, uint32_t factor) {
  uint32_t* out = digitsOf(sum) + (sum->length() - offset);
  const uint32_t* in = digitsOf(digits) + length;
  uint64_t carry = 0;
  for (; length >= 2; length -= 2, in -= 2, out -= 2) {
    Wide total = Wide{uint64_t{in[-2]} << 32 | in[-1]} * factor + (uint64_t{out[-2]} << 32 | out[-1]) + carry;
    out[-1] = static_cast<uint32_t>(total);
    out[-2] = static_cast<uint32_t>(total >> 32);
    carry = static_cast<uint64_t>(total >> 64);
  }
  if (length == 1) {
    carry += uint64_t{in[-1]} * factor + out[-1];
    out[-1] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  return static_cast<int32_t>(carry);
}

void multiplyMagnitudes(Object* left, int32_t leftLength, Object* right, int32_t rightLength, Object* product) {
  size_t leftLimbs = (leftLength + 1) / 2;
  size_t rightLimbs = (rightLength + 1) / 2;
  thread_local std::vector<uint64_t> scratch;
  scratch.assign(2 * (leftLimbs + rightLimbs), 0);
  uint64_t* x = scratch.data();
  uint64_t* y = x + leftLimbs;
  uint64_t* z = y + rightLimbs;
  readLimbs(digitsOf(left), leftLength, x);
  readLimbs(digitsOf(right), rightLength, y);
  for (size_t row = 0; row < rightLimbs; row++) {
    uint64_t carry = 0;
    for (size_t column = 0; column < leftLimbs; column++) {
      Wide total = Wide{x[column]} * y[row] + z[row + column] + carry;
      z[row + column] = static_cast<uint64_t>(total);
      carry = static_cast<uint64_t>(total >> 64);
    }
    z[row + leftLimbs] = carry;
  }
  int32_t length = leftLength + rightLength;
  for (int32_t digit = 0; digit < length; digit++) {
    digitsOf(product)[length - 1 - digit] = static_cast<uint32_t>(z[digit / 2] >> (digit % 2 * 32));
  }
}

}  // namespace ferry::jit::runtime
