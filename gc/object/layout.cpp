#include "gc/object/layout.h"

#include <atomic>

#include "gc/base/reservation.h"

namespace ferry::gc {

void* allocateLayoutMemory(size_t bytes) {
  // Never destroyed: daemon threads may still use their classes while the process exits.
  static const Reservation& space = *new Reservation(kLayoutSpaceBytes, Reservation::Use::LowData);
  static std::atomic<Address> top = space.begin();
  Address start = top;
  do {
    if (bytes > space.end() - start) return nullptr;
  } while (!top.compare_exchange_weak(start, start + alignUp(bytes, 8)));
  return pointerAt<void>(start);
}

}  // namespace ferry::gc
