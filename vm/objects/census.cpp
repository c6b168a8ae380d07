#include "vm/objects/census.h"

#include "gc/object/side_record.h"
#include "vm/support/stats.h"

namespace ferry::vm {
namespace {

Counter objects{"census", "objects"};
Counter objectBytes{"census", "object_bytes"};
Counter locks{"census", "locks"};

}  // namespace

void countAllocation(size_t bytes) {
  objects.add();
  objectBytes.add(bytes);
}

void countLocking(Object* object) {
  if (!gc::ensureSideRecord(object).details().wasLocked.exchange(true)) locks.add();
}

}  // namespace ferry::vm
