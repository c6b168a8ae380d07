#include "tests/unit/backend/fake_vm.h"

#include <cstring>
#include <mutex>

#include "gc/base/assert.h"
#include "gc/base/reservation.h"
#include "gc/space/free_ranges.h"

namespace ferry::vm {
namespace {

constexpr size_t kCacheBytes = kMiB;
constexpr int kBreakpoint = 0xcc;

const Reservation cache(kCacheBytes, Reservation::Use::Code);
std::mutex mutex;
gc::FreeRanges unused = [] {
  gc::FreeRanges all;
  all.add({cache.begin(), cache.end()});
  return all;
}();

}  // namespace

AddressRange allocateCodeMemory(size_t bytes) {
  std::scoped_lock lock(mutex);
  bytes = alignUp(bytes, kCodeGranuleBytes);
  Address begin = codeCacheLooksFull ? 0 : unused.take(bytes);
  return begin == 0 ? AddressRange{} : AddressRange{begin, begin + bytes};
}

// Code that is freed too early crashes the test.
void freeCodeMemory(AddressRange range) {
  std::memset(pointerAt<void>(range.begin), kBreakpoint, range.bytes());
  std::scoped_lock lock(mutex);
  unused.add(range);
}

size_t usedCodeBytes() {
  std::scoped_lock lock(mutex);
  return kCacheBytes - unused.totalBytes();
}

// The stubs refer to these, but the one stub that the tests use calls none of them.
extern "C" {
void ferryUnwind() { fatal("there is no VM"); }
void ferryDeoptimize() { fatal("there is no VM"); }
void ferryInvokeFromCompiled() { fatal("there is no VM"); }
void ferryInvokeBodyFromCompiled() { fatal("there is no VM"); }
}

}  // namespace ferry::vm
