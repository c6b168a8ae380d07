#include "vm/support/leb128.h"

#include <doctest/doctest.h>

namespace ferry::vm::leb128 {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes encoded(uint64_t value) {
  Bytes bytes;
  append(bytes, value);
  return bytes;
}

bool isRefused(const Bytes& bytes) {
  std::span<const uint8_t> rest = bytes;
  return !take(rest).has_value();
}

TEST_CASE("LEB128 has the standard bytes") {
  CHECK(encoded(0) == Bytes{0});
  CHECK(encoded(127) == Bytes{0x7f});
  CHECK(encoded(128) == Bytes{0x80, 1});
  CHECK(encoded(300) == Bytes{0xac, 2});
  CHECK(encoded(UINT64_MAX) == Bytes{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1});
}

TEST_CASE("both readers take a number of any length, and no more") {
  for (unsigned bit = 0; bit < 64; bit++) {
    for (uint64_t value : {uint64_t{1} << bit, UINT64_MAX >> bit}) {
      Bytes bytes = encoded(value);
      bytes.push_back(0xff);
      std::span<const uint8_t> rest = bytes;
      CHECK(take(rest) == value);
      CHECK(rest.size() == 1);
      const uint8_t* next = bytes.data();
      CHECK(takeUnchecked(next) == value);
      CHECK(bytes.data() + bytes.size() - next == 1);
    }
  }
}

TEST_CASE("a number that is cut short, padded or too large is refused") {
  CHECK(isRefused({}));
  CHECK(isRefused({0x80}));
  CHECK(isRefused({0x81, 0}));
  CHECK(isRefused({0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 2}));
  CHECK(isRefused({0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x81, 1}));
}

}  // namespace
}  // namespace ferry::vm::leb128
