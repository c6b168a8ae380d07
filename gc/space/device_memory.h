// A memory beside the host's, such as an FPGA's: its own mapping, with two halves and a space for large objects.
//
// Invariant: usedBytes() never exceeds the capacity, which is what one half holds. Only `survivors` has objects
// between collections.
#pragma once

#include <cstring>
#include <utility>

#include "gc/space/bump_space.h"
#include "gc/space/heap_map.h"
#include "gc/space/large_object_space.h"

namespace ferry::gc {

class DeviceMemory {
 public:
  explicit DeviceMemory(size_t capacityBytes) : capacityBytes_(capacityBytes) {}

  size_t capacityBytes() const { return capacityBytes_; }
  size_t usedBytes() const { return survivors_->used().bytes() + large_.usedBytes(); }
  bool contains(Address address) const { return map_.range().contains(address); }

  LargeObjectSpace& large() { return large_; }
  const LargeObjectSpace& large() const { return large_; }
  const BumpSpace& survivors() const { return *survivors_; }
  BumpSpace& spare() { return *spare_; }
  bool usesLowerHalf() const { return survivors_ == &lowerHalf_; }

  // Zeroed. The caller has seen that there is room.
  Address allocate(size_t bytes) {
    if (bytes >= kLargeObjectBytes) return large_.allocate(bytes);
    return addressOf(std::memset(pointerAt<void>(survivors_->claim(bytes)), 0, bytes));
  }

  // Ends a trace that copied the small objects to spare().
  void flip(bool poisoning) {
    large_.sweep(LargeObjectSpace::Scope::All, poisoning);
    large_.trim(0);
    survivors_->vacate(poisoning);
    std::swap(survivors_, spare_);
    spare_->trim(survivors_->used().bytes());
  }

 private:
  size_t halfBytes() const { return capacityBytes_ + BumpSpace::kPoisonSlackBytes; }

  size_t capacityBytes_;
  HeapMap map_{LargeObjectSpace::addressBytesFor(capacityBytes_) + 2 * halfBytes(), 3};
  LargeObjectSpace large_{map_.take(LargeObjectSpace::addressBytesFor(capacityBytes_))};
  BumpSpace lowerHalf_{map_.take(halfBytes())};
  BumpSpace upperHalf_{map_.take(halfBytes())};
  BumpSpace* survivors_ = &lowerHalf_;
  BumpSpace* spare_ = &upperHalf_;
};

}  // namespace ferry::gc
