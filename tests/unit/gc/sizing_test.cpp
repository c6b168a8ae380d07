#include "gc/plan/sizing.h"

#include <doctest/doctest.h>

namespace ferry::gc {
namespace {

constexpr HeapLimits kLimits{.maximumBytes = 3 * kGiB};

size_t settledHeadroom(HeapSizer& sizer, size_t liveBytes, double timeShare) {
  for (int count = 0; count < 30; ++count)
    sizer.update({.liveBytes = liveBytes, .timeShare = timeShare, .forced = true});
  return sizer.headroomBytes();
}

TEST_CASE("the headroom follows the live size and the cost of collecting") {
  HeapSizer sizer(kLimits, /*largestMultiple=*/8);
  CHECK(settledHeadroom(sizer, 100 * kMiB, 0.001) == 100 * kMiB);
  CHECK(settledHeadroom(sizer, 100 * kMiB, 0.5) == 832 * kMiB);
  CHECK(settledHeadroom(sizer, 100 * kMiB, 0.02) == 832 * kMiB);
  CHECK(settledHeadroom(sizer, 2 * kGiB, 0.5) == kGiB);
  CHECK(settledHeadroom(sizer, kMiB, 0.5) < 48 * kMiB);
  CHECK(settledHeadroom(sizer, kMiB, 0.001) == 8 * kMiB);
}

TEST_CASE("one dip in the live size does not give memory back") {
  HeapSizer sizer(kLimits, /*largestMultiple=*/8);
  settledHeadroom(sizer, 100 * kMiB, 0.5);
  sizer.update({.liveBytes = kMiB, .timeShare = 0.02, .forced = true});
  CHECK(sizer.headroomBytes() > 600 * kMiB);
}

TEST_CASE("soft references are cleared close to the maximum") {
  HeapSizer sizer(kLimits, /*largestMultiple=*/8);
  sizer.update({.liveBytes = kLimits.maximumBytes / 100 * 85});
  CHECK(sizer.softReferences(Effort::Full) == SoftReferences::Keep);
  CHECK(sizer.softReferences(Effort::LastResort) == SoftReferences::Clear);
  sizer.update({.liveBytes = kLimits.maximumBytes / 100 * 95});
  CHECK(sizer.softReferences(Effort::Routine) == SoftReferences::Clear);
}

TEST_CASE("the nursery grows while survival or cost is high, and shrinks when both stay low") {
  NurserySizer sizer(kLimits);
  sizer.update(/*survivedBytes=*/kKiB, /*oldBytes=*/0, /*timeShare=*/0.01);
  CHECK(sizer.bytes() == 4 * kMiB);
  sizer.update(2 * kMiB, 0, 0.01);
  CHECK(sizer.bytes() == 8 * kMiB);
  sizer.update(kMiB, 0, 0.2);
  CHECK(sizer.bytes() == 16 * kMiB);
  for (int count = 0; count < 40; ++count) sizer.update(sizer.bytes(), 0, 0.5);
  CHECK(sizer.bytes() == 512 * kMiB);
  for (int count = 0; count < 200; ++count) sizer.update(kKiB, 0, 0.001);
  CHECK(sizer.bytes() == 4 * kMiB);
}

TEST_CASE("the nursery of a program that keeps little stays small, however dear its collections are") {
  NurserySizer sizer(kLimits);
  for (int count = 0; count < 30; ++count) sizer.update(kMiB, /*oldBytes=*/3 * kMiB, 0.2);
  CHECK(sizer.bytes() == 32 * kMiB);
}

}  // namespace
}  // namespace ferry::gc
