#include "vm/loading/hub_space.h"

#include "gc/space/free_ranges.h"
#include "vm/calls/exceptions.h"
#include "vm/loading/class_unloading.h"
#include "vm/remote/local_authority.h"

namespace ferry::vm {
namespace {

// A program's classes leave this much to the JDK's, which it takes to report the error.
constexpr size_t kReserveBytes = 16 * kMiB;

std::mutex mutex;
gc::FreeRanges& freed = *new gc::FreeRanges;
size_t takenBytes = 0;

}  // namespace

Address tryAllocateHubs(size_t bytes, bool mayUseReserve) {
  std::scoped_lock lock(mutex);
  if (Address reused = freed.take(bytes)) return reused;
  size_t limit = gc::kLayoutSpaceBytes - (mayUseReserve ? 0 : kReserveBytes);
  if (takenBytes + bytes > limit) return 0;
  takenBytes += bytes;
  return addressOf(gc::allocateLayoutMemory(bytes));
}

Address LocalAuthority::findRoomForHubs(Thread& thread, const Class& type, size_t bytes) {
  if (Address memory = tryAllocateHubs(bytes, type.isPartOfJdk())) return memory;
  if (!collectAndUnload(thread, gc::Effort::LastResort, "unloading")) return 0;
  return tryAllocateHubs(bytes, type.isPartOfJdk());
}

Result<Address> allocateHubs(Thread& thread, const Class& type, size_t bytes) {
  if (Address memory = runConfig().authority->findRoomForHubs(thread, type, bytes)) return memory;
  return throwOutOfMemory(thread, "Compressed class space");
}

void releaseHubs(Class& type) {
  std::scoped_lock lock(mutex);
  for (Hub* hub : {type.hub, type.staticsHub}) {
    if (hub != nullptr) freed.add({addressOf(hub), addressOf(hub->vtable() + hub->vtableLength)});
  }
}

}  // namespace ferry::vm
