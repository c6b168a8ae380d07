// JNI's critical sections. A section takes a lease, which is the array's own memory if the array can be pinned and a
// copy otherwise, so collections go on while native code works.
//
// Most native code, the JDK's included, was written for a VM that always pins. So a copy behaves as much like the array
// as it can: nested sections share it, and only the elements that were changed are written back, since other threads
// may be filling the rest.
#include <algorithm>

#include "vm/heap/collection.h"
#include "vm/native/jni_env.h"
#include "vm/native/jni_functions.h"

namespace ferry::vm {
namespace {

CriticalArray beginFirstSection(Thread& thread, Handle array) {
  size_t bytes = heap::contentBytes(array);
  CriticalArray critical{heap::Lease(thread, array, gc::kElementsOffset, bytes), newGlobalRoot(array.get()), nullptr};
  if (critical.lease.isCopy()) {
    critical.original = std::make_unique_for_overwrite<uint8_t[]>(bytes);
    std::memcpy(critical.original.get(), critical.lease.data(), bytes);
  }
  return critical;
}

// Stores the elements of `copy` that differ from `original`, and brings `original` up to date.
template <typename Element>
void storeChangedElements(Thread& thread, Handle array, Element* original, const Element* copy) {
  constexpr size_t kBlockLength = 512 / sizeof(Element);
  auto length = static_cast<size_t>(heap::length(array));
  for (size_t block = 0; block < length; block += kBlockLength) {
    size_t end = std::min(block + kBlockLength, length);
    size_t offset = heap::elementOffset<Element>(block);
    size_t bytes = (end - block) * sizeof(Element);
    if (std::memcmp(original + block, copy + block, bytes) == 0) continue;
    heap::countAccess(thread, array, bytes, gc::Access::Write);
    bool isOpen = runConfig().barriers.guard == nullptr || gc::isOpen(array.get(), offset, bytes, gc::Access::Write);
    for (size_t index = block; index < end; index++) {
      if (original[index] == copy[index]) continue;
      offset = heap::elementOffset<Element>(index);
      if (!isOpen) heap::applyGuard(thread, array, offset, sizeof(Element), gc::Access::Write);
      *array.get()->at<Element>(offset) = original[index] = copy[index];
    }
  }
}

void writeBack(Thread& thread, const CriticalArray& critical) {
  Handle array(critical.array);
  auto storeAs = [&]<typename Element>(Element /*type*/) {
    storeChangedElements(thread, array, reinterpret_cast<Element*>(critical.original.get()),
                         static_cast<const Element*>(critical.lease.data()));
  };
  switch (array.get()->layout().elementShift) {
    case 0: return storeAs(uint8_t{});
    case 1: return storeAs(uint16_t{});
    case 2: return storeAs(uint32_t{});
    default: return storeAs(uint64_t{});
  }
}

void* getCritical(JNIEnv* env, jarray reference, jboolean* isCopy) {
  JniEntry vm(env);
  Handle array = vm.handle(reference);
  std::vector<CriticalArray>& open = vm.env.criticalArrays;
  auto critical = std::ranges::find(open, array.get(), [](const CriticalArray& each) { return *each.array; });
  if (critical != open.end()) {
    critical->sections++;
  } else {
    critical = open.insert(open.end(), beginFirstSection(vm.thread, array));
  }
  if (isCopy != nullptr) {
    *isCopy = critical->lease.isCopy() ? JNI_TRUE : JNI_FALSE;
    critical->isKnownAsCopy = critical->lease.isCopy();
  }
  return critical->lease.data();
}

// The mode means something only for a copy. Code that has not asked whether it got one is treated as if it had not.
void releaseCritical(JNIEnv* env, jarray /*reference*/, void* data, jint mode) {
  JniEntry vm(env);
  std::vector<CriticalArray>& open = vm.env.criticalArrays;
  auto critical = std::ranges::find(open, data, [](const CriticalArray& each) { return each.lease.data(); });
  if (critical == open.end()) return;
  if (!critical->isKnownAsCopy) mode = 0;
  if (critical->lease.isCopy() && mode != JNI_ABORT) writeBack(vm.thread, *critical);
  if (mode == JNI_COMMIT || --critical->sections > 0) return;
  releaseGlobalRoot(critical->array);
  open.erase(critical);
}

}  // namespace

void addCriticalFunctions(JNINativeInterface_& table) {
  table.GetPrimitiveArrayCritical = getCritical;
  table.ReleasePrimitiveArrayCritical = releaseCritical;
}

}  // namespace ferry::vm
