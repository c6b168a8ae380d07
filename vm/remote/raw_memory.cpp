#include "vm/remote/raw_memory.h"

#include "vm/heap/heap_access.h"

namespace ferry::vm {

constinit LocalRawMemory localRawMemory;

Result<void> LocalRawMemory::copy(Thread& thread, Handle from, int64_t fromOffset, Handle to, int64_t toOffset,
                                  int64_t bytes) {
  if (from) return readRange(thread, from, fromOffset, pointerAt<void>(toOffset), bytes);
  return writeRange(thread, to, toOffset, pointerAt<void>(fromOffset), bytes);
}

Result<void> LocalRawMemory::fill(Thread& thread, Address address, int64_t bytes, int8_t value) {
  return accessRaw(thread, [&] { std::memset(pointerAt<void>(address), value, bytes); });
}

Result<void> readRange(Thread& thread, Handle base, int64_t offset, void* to, size_t bytes) {
  return accessRaw(thread, [&] {
    if (base) return heap::readBytes(thread, base, offset, to, bytes);
    readRaw(thread, offset, to, bytes);
  });
}

Result<void> writeRange(Thread& thread, Handle base, int64_t offset, const void* from, size_t bytes) {
  return accessRaw(thread, [&] {
    if (base) return heap::writeBytes(thread, base, offset, from, bytes);
    writeRaw(thread, offset, from, bytes);
  });
}

}  // namespace ferry::vm
