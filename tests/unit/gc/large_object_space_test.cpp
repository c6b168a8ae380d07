#include "gc/space/large_object_space.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "gc/base/reservation.h"

namespace ferry::gc {
namespace {

struct Fixture {
  static constexpr size_t kRangeBytes = 32 * kMiB;

  void collect(const std::vector<Address>& live) {
    space.condemn(LargeObjectSpace::Scope::All);
    for (Address object : live) LargeObjectSpace::rescue(object);
    space.sweep(LargeObjectSpace::Scope::All, /*poisoning=*/false);
  }

  Reservation memory{kRangeBytes};
  LargeObjectSpace space{{memory.begin(), memory.end()}};
};

TEST_CASE_FIXTURE(Fixture, "large arrays are aligned to cache lines, at different page offsets") {
  for (size_t bytes : {64 * kKiB + 16, 64 * kKiB - 48, 100000 * sizeof(double) + 16}) {
    std::set<size_t> pageOffsets;
    for (int count = 0; count < 8; ++count) {
      Address elements = space.allocate(bytes) + kElementsOffset;
      CHECK(elements % 64 == 0);
      pageOffsets.insert(elements % kPageBytes);
    }
    CHECK(pageOffsets.size() == 8);
  }
}

TEST_CASE_FIXTURE(Fixture, "large blocks come zeroed, never overlap, and join up again when they are freed") {
  auto isFilled = [](Address object, size_t bytes, uint8_t value) {
    const auto* begin = pointerAt<uint8_t>(object);
    return *begin == value && std::equal(begin, begin + bytes - 1, begin + 1);
  };
  std::mt19937 random(3);
  std::vector<Address> live;
  for (int round = 0; round < 40; ++round) {
    for (size_t count = random() % 60; count != 0; --count) {
      size_t bytes = alignUp(32 * kKiB + random() % (300 * kKiB), kObjectAlignment);
      Address object = live.emplace_back(space.allocate(bytes));
      REQUIRE((object != 0 && space.allocatedBytes(object) == bytes && isFilled(object, bytes, 0)));
      std::memset(pointerAt<void>(object), 0xFF, bytes);
    }
    std::erase_if(live, [&](Address) { return random() % 4 != 0; });
    collect(live);
    space.trim(random() % 2 == 0 ? 0 : kGiB);
    for (Address object : live) REQUIRE(isFilled(object, space.allocatedBytes(object), 0xFF));
  }
  collect({});
  CHECK(space.usedBytes() == 0);
  Address whole = space.allocate(kRangeBytes - kPageBytes);
  REQUIRE(whole != 0);
  CHECK(isFilled(whole, kRangeBytes - kPageBytes, 0));
  CHECK(space.allocate(32 * kKiB) == 0);
}

}  // namespace
}  // namespace ferry::gc
