// What the collectors ask of the operating system's paging, beyond reserving and releasing.
#pragma once

#include "gc/base/address_range.h"

namespace ferry {

constexpr size_t kHugePageBytes = 2 * kMiB;

// Asks for huge pages in all of `range` but its start, so that a small program touches little memory and a big one
// takes few page faults. `range` is page-aligned.
void preferHugePagesAfterStart(AddressRange range);

bool isMapped(Address address);
size_t physicalMemoryBytes();

}  // namespace ferry
