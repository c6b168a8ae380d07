// One reservation for all the spaces of a plan, handed out in ascending order.
//
// Neighbours form a single range, so "is this object condemned?" is one comparison, and one card table covers all.
#pragma once

#include "gc/base/assert.h"
#include "gc/base/pages.h"
#include "gc/base/reservation.h"
#include "gc/space/card.h"

namespace ferry::gc {

class HeapMap {
 public:
  // Has room for `spaceCount` spaces that come to `bytes` together.
  HeapMap(size_t bytes, size_t spaceCount)
      : memory_(withCardBytes(bytes + (spaceCount + 1) * kHugePageBytes)), next_(range().begin) {}

  AddressRange take(size_t bytes) {
    AddressRange taken = claim(bytes);
    preferHugePagesAfterStart(taken);
    return taken;
  }
  // A byte for each card of range(). There is room for two such tables.
  Address takeCardBytes() { return claim((range().bytes() >> kCardShift) + 1).begin; }

  AddressRange range() const { return {alignUp(memory_.begin(), kHugePageBytes), memory_.end()}; }

 private:
  static size_t withCardBytes(size_t bytes) { return bytes + 3 * (bytes >> kCardShift) + 3 * kHugePageBytes; }

  AddressRange claim(size_t bytes) {
    AddressRange taken{next_, next_ + alignUp(bytes, kHugePageBytes)};
    FERRY_ASSERT(taken.end <= memory_.end());
    next_ = taken.end;
    return taken;
  }

  Reservation memory_;
  Address next_;
};

}  // namespace ferry::gc
