// BigInteger's inner loops, on 64-bit limbs and mostly by GMP.
#include <gmp.h>

#include <bit>
#include <cstring>
#include <vector>

#include "jit/runtime/library_routines.h"

namespace ferry::jit::runtime {
namespace {

using Wide = unsigned __int128;

uint32_t* digitsOf(Object* array) { return array->at<uint32_t>(gc::kElementsOffset); }

// A magnitude has 32-bit digits, the most significant first. Limbs have 64 bits, the least significant first.
void readLimbs(Object* magnitude, int32_t length, mp_limb_t* limbs) {
  const uint32_t* digits = digitsOf(magnitude);
  for (; length >= 2; length -= 2) *limbs++ = uint64_t{digits[length - 2]} << 32 | digits[length - 1];
  if (length == 1) *limbs = digits[0];
}

void writeDigits(const mp_limb_t* limbs, int32_t length, Object* magnitude) {
  uint32_t* digits = digitsOf(magnitude);
  for (; length >= 2; length -= 2) {
    uint64_t pair = std::rotl(*limbs++, 32);
    std::memcpy(digits + length - 2, &pair, sizeof pair);
  }
  if (length == 1) digits[0] = static_cast<uint32_t>(*limbs);
}

mp_limb_t* scratchLimbs(size_t count) {
  thread_local std::vector<mp_limb_t> scratch;
  if (scratch.size() < count) scratch.resize(count);
  return scratch.data();
}

// Leaves the product at the start of `limbs`, which has room for twice as many as that has.
void multiply(Object* left, int32_t leftLength, Object* right, int32_t rightLength, mp_limb_t* limbs) {
  if (leftLength < rightLength) {
    std::swap(left, right);
    std::swap(leftLength, rightLength);
  }
  mp_size_t leftLimbs = (leftLength + 1) / 2;
  mp_size_t rightLimbs = (rightLength + 1) / 2;
  mp_limb_t* x = limbs + leftLimbs + rightLimbs;
  mp_limb_t* y = x + leftLimbs;
  readLimbs(left, leftLength, x);
  if (rightLimbs == 0) return mpn_zero(limbs, leftLimbs);
  if (left == right && leftLength == rightLength) return mpn_sqr(limbs, x, leftLimbs);
  readLimbs(right, rightLength, y);
  mpn_mul(limbs, x, leftLimbs, y, rightLimbs);
}

}  // namespace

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
  mp_limb_t* limbs = scratchLimbs(leftLength + rightLength + 2);
  multiply(left, leftLength, right, rightLength, limbs);
  writeDigits(limbs, leftLength + rightLength, product);
}

// Montgomery, "Modular multiplication without trial division". The length is even.
void multiplyMontgomery(Object* left, Object* right, Object* modulus, int32_t length, uint64_t inverse,
                        Object* product) {
  mp_size_t size = length / 2;
  mp_limb_t* low = scratchLimbs(4 * size);
  mp_limb_t* high = low + size;
  mp_limb_t* divisor = high + size;
  multiply(left, length, right, length, low);
  readLimbs(modulus, length, divisor);
  // Each step clears a limb, which then keeps the step's carry.
  for (mp_size_t step = 0; step < size; step++)
    low[step] = mpn_addmul_1(low + step, divisor, size, low[step] * inverse);
  mp_limb_t carry = mpn_add_n(high, high, low, size);
  while (carry != 0 || mpn_cmp(high, divisor, size) >= 0) carry -= mpn_sub_n(high, high, divisor, size);
  writeDigits(high, length, product);
}

}  // namespace ferry::jit::runtime
