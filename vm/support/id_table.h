// Java fields never hold VM pointers. They hold ids, which a table like this one turns back into pointers.
#pragma once

#include <atomic>
#include <cstdint>

#include "gc/base/assert.h"
#include "gc/base/reservation.h"

namespace ferry::vm {

// Entries never move, so reading needs no lock and compiled code may index the table. Id 0 names nothing.
template <typename T>
class IdTable {
 public:
  // Without an id, the entry gets a new one.
  uint32_t add(T* entry, uint32_t id = 0) {
    if (id == 0) id = next_.fetch_add(1);
    FERRY_ASSERT(id < kCapacity);
    entries()[id] = entry;
    return id;
  }

  // For a worker, so that the ids which it makes for itself are none of the master's.
  void leaveLowerHalf() { next_ = kCapacity / 2; }

  T* operator[](uint32_t id) const { return entries()[id]; }
  T** entries() const { return pointerAt<T*>(memory_.begin()); }

 private:
  static constexpr size_t kCapacity = size_t{1} << 26;

  Reservation memory_{kCapacity * sizeof(T*)};
  std::atomic<uint32_t> next_ = 1;
};

}  // namespace ferry::vm
