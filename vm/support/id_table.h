// Java fields never hold VM pointers. They hold ids, which a table like this one turns back into pointers.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "gc/base/assert.h"
#include "gc/base/reservation.h"

namespace ferry::vm {

// Every id is less than this.
constexpr size_t kIdLimit = size_t{1} << 26;

// Entries never move, so reading needs no lock and compiled code may index the table. Id 0 names nothing.
template <typename T>
class IdTable {
 public:
  // Without an id, the entry gets a new one.
  uint32_t add(T* entry, uint32_t id = 0) {
    if (id == 0) id = freshId();
    FERRY_ASSERT(id < kIdLimit);
    entries()[id] = entry;
    return id;
  }

  // The id may be given out again, by the table that first gave it out.
  void remove(uint32_t id) {
    entries()[id] = nullptr;
    std::scoped_lock lock(mutex_);
    if (first_ <= id && id < next_) freeIds_.push_back(id);
  }

  // For a worker, so that the ids which it makes for itself are none of the master's.
  void leaveLowerHalf() { first_ = next_ = kIdLimit / 2; }

  // Of the half that this node gives out. What is left is room for several threads that have just asked.
  bool isNearlyFull() {
    std::scoped_lock lock(mutex_);
    return next_ - first_ - freeIds_.size() > kIdLimit / 2 - kIdLimit / 32;
  }

  T* operator[](uint32_t id) const { return entries()[id]; }
  T** entries() const { return pointerAt<T*>(memory_.begin()); }

 private:
  uint32_t freshId() {
    std::scoped_lock lock(mutex_);
    if (freeIds_.empty()) return next_++;
    uint32_t id = freeIds_.back();
    freeIds_.pop_back();
    return id;
  }

  Reservation memory_{kIdLimit * sizeof(T*)};
  std::mutex mutex_;
  uint32_t first_ = 1;
  uint32_t next_ = 1;
  std::vector<uint32_t> freeIds_;
};

}  // namespace ferry::vm
