// A space that is filled from one end and emptied all at once.
//
// Invariant: every object lies in used(). The space checks no limit: its plan never admits more than fits.
// Vacated pages stay committed, because faulting them in again costs more than a collection does.
#pragma once

#include <atomic>

#include "gc/base/address_range.h"

namespace ferry::gc {

class BumpSpace {
 public:
  // A space that may be poisoned needs this much room beyond what it holds.
  static constexpr size_t kPoisonSlackBytes = 8 * kMiB;

  explicit BumpSpace(AddressRange range) : range_(range), bottom_(range.begin), top_(bottom_), touchedEnd_(bottom_) {}

  AddressRange range() const { return range_; }
  AddressRange used() const { return {bottom_, top()}; }
  Address top() const { return top_.load(std::memory_order_relaxed); }

  // The memory is not zeroed. Thread-safe.
  Address claim(size_t bytes) { return top_.fetch_add(bytes, std::memory_order_relaxed); }
  // For a collector, which bumps a copy of top() in a register.
  void setTop(Address top);

  // Empties the space. After poisoning, it goes on behind the poison for a while, so that stale pointers keep failing.
  void vacate(bool poisoning);
  // Gives back the unused pages beyond the first `keptBytes`, if there are enough of them to matter.
  void trim(size_t keptBytes);

 private:
  AddressRange range_;
  Address bottom_;
  std::atomic<Address> top_;
  Address touchedEnd_;
};

}  // namespace ferry::gc
