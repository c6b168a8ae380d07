#include "gc/base/reservation.h"

#include <sys/mman.h>

#include <new>

namespace ferry {

Reservation::Reservation(size_t bytes, Use use) : bytes_(alignUp(bytes, kPageBytes)) {
  int protection = PROT_READ | PROT_WRITE | (use == Use::Code ? PROT_EXEC : 0);
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (use == Use::LowData ? MAP_32BIT : 0);
  void* memory = mmap(nullptr, bytes_, protection, flags, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  begin_ = addressOf(memory);
}

Reservation::~Reservation() { munmap(pointerAt<void>(begin_), bytes_); }

void releasePages(Address begin, Address end) {
  begin = alignUp(begin, kPageBytes);
  end = alignDown(end, kPageBytes);
  if (begin < end) madvise(pointerAt<void>(begin), end - begin, MADV_DONTNEED);
}

}  // namespace ferry
