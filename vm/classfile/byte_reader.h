// A cursor over big-endian bytes.
//
// Invariant: it never reads outside its span. A read past the end gives zeros and marks the reader as overrun, so a
// caller can read a whole structure and check once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace ferry::vm {

inline uint16_t loadU2(const uint8_t* bytes) { return static_cast<uint16_t>(bytes[0] << 8 | bytes[1]); }
inline uint32_t loadU4(const uint8_t* bytes) { return uint32_t{loadU2(bytes)} << 16 | loadU2(bytes + 2); }

class ByteReader {
 public:
  explicit ByteReader(std::span<const uint8_t> bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  uint8_t u1() { return advance(1) ? next_[-1] : 0; }
  uint16_t u2() { return advance(2) ? loadU2(next_ - 2) : 0; }
  uint32_t u4() { return advance(4) ? loadU4(next_ - 4) : 0; }
  // Empty if fewer remain.
  std::span<const uint8_t> bytes(size_t count) {
    if (!advance(count)) return {};
    return {next_ - count, count};
  }
  void skip(size_t count) { advance(count); }

  const uint8_t* position() const { return next_; }
  size_t remaining() const { return static_cast<size_t>(end_ - next_); }
  bool atEnd() const { return next_ == end_; }
  bool overran() const { return overran_; }

 private:
  bool advance(size_t count) {
    if (count > remaining()) [[unlikely]] {
      next_ = end_;
      overran_ = true;
      return false;
    }
    next_ += count;
    return true;
  }

  const uint8_t* next_;
  const uint8_t* end_;
  bool overran_ = false;
};

}  // namespace ferry::vm
