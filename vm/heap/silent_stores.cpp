#include "vm/heap/silent_stores.h"

#include <cstring>

#include "gc/object/side_record.h"
#include "vm/calls/known.h"

namespace ferry::vm {
namespace {

constinit KnownField stringHash{"java/lang/String", "hash"};
constinit KnownField stringHashIsZero{"java/lang/String", "hashIsZero"};

bool isHashCache(const Object* object, size_t offset) {
  return &Hub::of(object) == known::stringClass.loaded().hub &&
         (offset == stringHash.get().offset || offset == stringHashIsZero.get().offset);
}

}  // namespace

bool isHashCache(const Field& field) { return &field == &stringHash.get() || &field == &stringHashIsZero.get(); }

bool tryStoreWithoutOwnership(Object* object, size_t offset, const void* value, size_t bytes) {
  if (!runConfig().barriers.dropsSilentStores || !gc::isOpen(object, offset, bytes, gc::Access::Read)) return false;
  if (!isHashCache(object, offset)) return std::memcmp(object->at<void>(offset), value, bytes) == 0;
  std::memcpy(object->at<void>(offset), value, bytes);
  return true;
}

}  // namespace ferry::vm
