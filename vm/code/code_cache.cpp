#include "vm/code/code_cache.h"

#include <algorithm>
#include <mutex>

#include "gc/base/reservation.h"
#include "gc/space/free_ranges.h"
#include "vm/runtime/runtime.h"

namespace ferry::vm {
namespace {

constexpr size_t kLargestCacheBytes = 512 * kMiB;

const Reservation cache(kLargestCacheBytes, Reservation::Use::Code);
const Reservation ownerOfGranule(kLargestCacheBytes / kCodeGranuleBytes * sizeof(CompiledCode*));
std::mutex mutex;
gc::FreeRanges& freed = *new gc::FreeRanges;
size_t takenBytes = 0;

CompiledCode** ownerSlot(Address address) {
  return pointerAt<CompiledCode*>(ownerOfGranule.begin()) + (address - cache.begin()) / kCodeGranuleBytes;
}

}  // namespace

AddressRange allocateCodeMemory(size_t bytes) {
  std::scoped_lock lock(mutex);
  bytes = alignUp(std::max<size_t>(bytes, 1), kCodeGranuleBytes);
  if (Address reused = freed.take(bytes)) return {reused, reused + bytes};
  if (takenBytes + bytes > codeCacheBytes()) return {};
  takenBytes += bytes;
  return {cache.begin() + takenBytes - bytes, cache.begin() + takenBytes};
}

void freeCodeMemory(AddressRange range) {
  setCodeOwner(range, nullptr);
  std::scoped_lock lock(mutex);
  freed.add(range);
}

size_t usedCodeBytes() {
  std::scoped_lock lock(mutex);
  return takenBytes - freed.totalBytes();
}

size_t codeCacheBytes() { return std::min(runtime().options.codeCacheBytes, kLargestCacheBytes); }

void setCodeOwner(AddressRange range, CompiledCode* code) {
  std::fill(ownerSlot(range.begin), ownerSlot(alignUp(range.end, kCodeGranuleBytes)), code);
}

CompiledCode* findCodeOwner(Address address) {
  return address - cache.begin() < kLargestCacheBytes ? *ownerSlot(address) : nullptr;
}

}  // namespace ferry::vm
