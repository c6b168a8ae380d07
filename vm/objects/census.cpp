#include "vm/objects/census.h"

#include "gc/object/side_table.h"
#include "vm/support/stats.h"

namespace ferry::vm {
namespace {

Counter objects{"census", "objects"};
Counter objectBytes{"census", "object_bytes"};
Counter locks{"census", "locks"};

constinit gc::SideTable<std::atomic<bool>> wasLocked;

}  // namespace

void countAllocation(size_t bytes) {
  objects.add();
  objectBytes.add(bytes);
}

void countLocking(Object* object) {
  if (!wasLocked[gc::ensureSideRecord(object)].exchange(true)) locks.add();
}

}  // namespace ferry::vm
