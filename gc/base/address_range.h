// A half-open range of addresses.
#pragma once

#include <algorithm>

#include "gc/base/address.h"

namespace ferry {

struct AddressRange {
  Address begin = 0;
  Address end = 0;

  size_t bytes() const { return end - begin; }
  // One comparison: an address below `begin` wraps around to a huge distance.
  bool contains(Address address) const { return address - begin < end - begin; }
};

// The smallest range that covers both.
inline AddressRange spanning(AddressRange one, AddressRange other) {
  return {std::min(one.begin, other.begin), std::max(one.end, other.end)};
}

}  // namespace ferry
