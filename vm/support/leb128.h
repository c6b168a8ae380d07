// Unsigned LEB128, which gives small numbers few bytes. Each byte has seven bits of the number, the lowest first, and
// its top bit says that another byte follows. So 5 is 05, and 300 is ac 02.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ferry::vm::leb128 {

constexpr unsigned kDigitBits = 7;
constexpr uint8_t kMoreDigits = 1 << kDigitBits;

constexpr uint64_t digitOf(uint8_t byte) { return byte & (kMoreDigits - 1); }

inline void append(std::vector<uint8_t>& bytes, uint64_t value) {
  for (; value >= kMoreDigits; value >>= kDigitBits) bytes.push_back(value | kMoreDigits);
  bytes.push_back(value);
}

// Takes a number off the front of `rest`. Empty if it is cut short, is not in its shortest form, or exceeds 64 bits.
inline std::optional<uint64_t> take(std::span<const uint8_t>& rest) {
  constexpr unsigned kLastBit = 63;
  uint64_t value = 0;
  for (unsigned shift = 0; !rest.empty(); shift += kDigitBits) {
    uint8_t byte = rest.front();
    rest = rest.subspan(1);
    if ((shift != 0 && byte == 0) || (shift == kLastBit && byte != 1)) break;
    value |= digitOf(byte) << shift;
    if (byte < kMoreDigits) return value;
  }
  return std::nullopt;
}

// The same without checks, for bytes that this process has appended itself.
inline uint64_t takeUnchecked(const uint8_t*& next) {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += kDigitBits) {
    uint8_t byte = *next++;
    value |= digitOf(byte) << shift;
    if (byte < kMoreDigits) return value;
  }
}

}  // namespace ferry::vm::leb128
