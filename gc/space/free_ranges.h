// A set of free address ranges with best-fit allocation in logarithmic time.
//
// Invariant: no two ranges touch, and both indexes hold the same ranges.
#pragma once

#include <map>
#include <set>

#include "gc/base/address_range.h"

namespace ferry::gc {

class FreeRanges {
 public:
  void add(AddressRange range);
  // Cuts `bytes` from the start of the smallest range that has them; 0 if none has.
  Address take(size_t bytes);
  // Cuts at most `bytes` from the end of the highest range. The set is not empty.
  AddressRange takeHighest(size_t bytes);

  size_t totalBytes() const { return totalBytes_; }

 private:
  void insert(AddressRange range);
  void erase(AddressRange range);

  std::map<Address, Address> endByBegin_;
  std::set<std::pair<size_t, Address>> bySize_;
  size_t totalBytes_ = 0;
};

}  // namespace ferry::gc
