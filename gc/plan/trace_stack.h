// Memory for the evacuator's work list. It is reserved for the worst case and committed as it is used, so a push
// needs no check: an object never adds more bytes to the list than it has itself.
#pragma once

#include "gc/base/pages.h"
#include "gc/base/reservation.h"

namespace ferry::gc {

class TraceStack {
 public:
  explicit TraceStack(size_t maximumHeapBytes) : memory_(maximumHeapBytes + kPageBytes) {
    preferHugePagesAfterStart({memory_.begin(), memory_.end()});
  }

  Address* bottom() const { return pointerAt<Address>(memory_.begin()); }
  // Gives back what a heap of `heapBytes` cannot need.
  void trim(size_t heapBytes) { releasePages(alignUp(memory_.begin() + heapBytes, kHugePageBytes), memory_.end()); }

 private:
  Reservation memory_;
};

}  // namespace ferry::gc
