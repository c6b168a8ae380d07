#include "gc/object/layout.h"

#include <atomic>

#include "gc/base/reservation.h"

namespace ferry::gc {

void* allocateLayoutMemory(size_t bytes) {
  // Never destroyed: daemon threads may still use their classes while the process exits.
  static const Reservation& space = *new Reservation(512 * kMiB, Reservation::Use::LowData);
  static std::atomic<Address> top = space.begin();
  Address start = top.fetch_add(alignUp(bytes, 8));
  return start + bytes <= space.end() ? pointerAt<void>(start) : nullptr;
}

}  // namespace ferry::gc
