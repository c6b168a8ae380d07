// One reservation for all the spaces of a plan, handed out in ascending order.
//
// Neighbours form a single range, so "is this object condemned?" is one comparison, and one card table covers all.
#pragma once

#include "gc/base/assert.h"
#include "gc/base/pages.h"
#include "gc/base/reservation.h"

namespace ferry::gc {

class HeapMap {
 public:
  // Has room for `spaceCount` spaces that come to `bytes` together.
  HeapMap(size_t bytes, size_t spaceCount)
      : memory_(bytes + (spaceCount + 1) * kHugePageBytes), next_(alignUp(memory_.begin(), kHugePageBytes)) {}

  AddressRange take(size_t bytes) {
    AddressRange taken{next_, next_ + alignUp(bytes, kHugePageBytes)};
    FERRY_ASSERT(taken.end <= memory_.end());
    next_ = taken.end;
    preferHugePagesAfterStart(taken);
    return taken;
  }

  AddressRange range() const { return {memory_.begin(), memory_.end()}; }

 private:
  Reservation memory_;
  Address next_;
};

}  // namespace ferry::gc
