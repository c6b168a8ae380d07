#include "gc/base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

namespace ferry {

void preferHugePagesAfterStart(AddressRange range) {
  Address begin = range.begin + kHugePageBytes;
  // Only advice: a kernel without huge pages refuses it, and all still works.
  if (begin < range.end) madvise(pointerAt<void>(begin), range.end - begin, MADV_HUGEPAGE);
}

bool isMapped(Address address) {
  unsigned char resident = 0;
  return mincore(pointerAt<void>(alignDown(address, kPageBytes)), kPageBytes, &resident) == 0;
}

size_t physicalMemoryBytes() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * kPageBytes; }

}  // namespace ferry
