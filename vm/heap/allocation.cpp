#include "vm/heap/allocation.h"

#include <fmt/core.h>

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/diagnostics/allocation_sites.h"
#include "vm/heap/collection.h"
#include "vm/heap/finalization.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/class_unloading.h"

namespace ferry::vm {
namespace {

constinit KnownMethod finalizerRegister{"java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"};

// As in the JDK's own VM, whose library is written to stay below it.
constexpr int32_t kMaxArrayLength = INT32_MAX - 2;

// Shared objects, and what only dead classes refer to, outlive an ordinary collection.
Address allocateAfterDeeperCollection(Thread& thread, size_t bytes) {
  bool hasCollected = collectClusterWide(thread, gc::Effort::LastResort) ||
                      collectAndUnload(thread, gc::Effort::LastResort, "unloading");
  return hasCollected ? allocateSlowly(thread, bytes) : 0;
}

// Other threads may take the room that finalization makes, so this goes on as long as it makes much.
Address allocateAfterFinalization(Thread& thread, size_t bytes, CollectionTotals before) {
  while (true) {
    CollectionTotals now = collectionTotals();
    if (!awaitFinalization(thread, now.withPendingReferences != before.withPendingReferences)) return 0;
    before = now;
    if (Address memory = allocateSlowly(thread, bytes)) return memory;
    if (Address memory = allocateAfterDeeperCollection(thread, bytes)) return memory;
    if (collectionTotals().freedBytes - before.freedBytes < std::max(bytes, maximumHeapBytes() / 64)) return 0;
  }
}

Handle rootNew(Thread& thread, Object* object) {
  if (runConfig().recordsSites) recordSite(thread, object);
  return thread.root(object);
}

Thrown throwNegativeSize(Thread& thread, int32_t length) {
  return throwNew(thread, "java/lang/NegativeArraySizeException", std::to_string(length));
}

Result<void> copyElements(Thread& thread, Handle from, size_t fromIndex, Handle to, size_t toIndex, size_t count) {
  const Hub& hub = Hub::of(from.get());
  if (hub.shape == gc::Shape::ReferenceArray) return heap::copyReferences(thread, from, fromIndex, to, toIndex, count);
  heap::copyBytes(thread, from, gc::kElementsOffset + (fromIndex << hub.elementShift), to,
                  gc::kElementsOffset + (toIndex << hub.elementShift), count << hub.elementShift);
  return {};
}

Thrown throwBadCopy(Thread& thread, std::string_view className, std::string_view problem) {
  return throwNew(thread, className, fmt::format("arraycopy: {}", problem));
}

std::string elementName(Handle array) {
  const Class& component = *classOf(array).component;
  return component.isPrimitive() ? component.name : "object array";
}

Result<void> checkCopyTypes(Thread& thread, Handle from, Handle to) {
  constexpr std::string_view kError = "java/lang/ArrayStoreException";
  const Class& fromClass = classOf(from);
  const Class& toClass = classOf(to);
  if (!fromClass.isArray())
    return throwBadCopy(thread, kError, "source type " + fromClass.javaName() + " is not an array");
  if (!toClass.isArray())
    return throwBadCopy(thread, kError, "destination type " + toClass.javaName() + " is not an array");
  if (fromClass.component->basicType == toClass.component->basicType) return {};
  return throwBadCopy(thread, kError,
                      fmt::format("type mismatch: can not copy {}[] into {}[]", elementName(from), elementName(to)));
}

Result<void> checkCopyBounds(Thread& thread, Handle from, int64_t fromIndex, Handle to, int64_t toIndex,
                             int64_t length) {
  constexpr std::string_view kError = "java/lang/ArrayIndexOutOfBoundsException";
  auto outside = [&](std::string_view what, int64_t index, Handle array) {
    return throwBadCopy(
        thread, kError,
        fmt::format("{} index {} out of bounds for {}[{}]", what, index, elementName(array), heap::length(array)));
  };
  if (fromIndex < 0) return outside("source", fromIndex, from);
  if (toIndex < 0) return outside("destination", toIndex, to);
  if (length < 0) return throwBadCopy(thread, kError, fmt::format("length {} is negative", length));
  if (fromIndex + length > heap::length(from)) return outside("last source", fromIndex + length, from);
  if (toIndex + length > heap::length(to)) return outside("last destination", toIndex + length, to);
  return {};
}

Thrown throwElementMismatch(Thread& thread, const Class& from, const Class& to) {
  return throwBadCopy(
      thread, "java/lang/ArrayStoreException",
      to.isSubtypeOf(from)
          ? fmt::format("element type mismatch: can not cast one of the elements of {}[] to the type of the "
                        "destination array, {}",
                        from.javaName(), to.javaName())
          : fmt::format("type mismatch: can not copy {}[] into {}[]", from.javaName(), to.javaName()));
}

}  // namespace

Result<Address> allocateMemory(Thread& thread, size_t bytes) {
  if (Address memory = allocateFromBuffer(thread, bytes)) return memory;
  CollectionTotals before = collectionTotals();
  if (Address memory = allocateSlowly(thread, bytes)) return memory;
  if (thread.isReportingOutOfMemory) return throwOutOfMemory(thread);
  if (Address memory = thread.mayOverdraw ? overdraw(thread, bytes) : 0) return memory;
  if (Address memory = allocateAfterDeeperCollection(thread, bytes)) return memory;
  if (Address memory = allocateAfterFinalization(thread, bytes, before)) return memory;
  return throwOutOfMemory(thread);
}

Result<Handle> allocateInstance(Thread& thread, const Hub& hub) {
  return rootNew(thread, Object::format(FERRY_TRY(allocateMemory(thread, hub.instanceBytes)), hub));
}

Result<Handle> newInstance(Thread& thread, Class& type) {
  if (type.is(kAbstract)) return throwNew(thread, "java/lang/InstantiationError", type.javaName());
  FERRY_TRY(initialize(thread, type));
  return allocateInstance(thread, *type.hub);
}

Result<Handle> registerFinalizer(Thread& thread, Handle object) {
  if (classOf(object).hasFinalizer) FERRY_TRY(call(thread, finalizerRegister, {object}));
  return object;
}

Result<Handle> newArray(Thread& thread, Class& arrayClass, int32_t length) {
  if (length < 0) return throwNegativeSize(thread, length);
  if (length > kMaxArrayLength) return throwOutOfMemory(thread, "Requested array size exceeds VM limit");
  Address memory = FERRY_TRY(allocateMemory(thread, gc::arrayBytes(arrayClass.hub->elementShift, length)));
  return rootNew(thread, Object::formatArray(memory, *arrayClass.hub, length));
}

Result<Handle> newArrayOf(Thread& thread, Class& component, int32_t length) {
  return newArray(thread, *FERRY_TRY(arrayClassOf(thread, component)), length);
}

Result<Handle> newPrimitiveArray(Thread& thread, BasicType element, int32_t length) {
  return newArray(thread, primitiveArrayClass(element), length);
}

Result<Handle> newMultiArray(Thread& thread, Class& arrayClass, std::span<const int32_t> lengths) {
  for (int32_t length : lengths) {
    if (length < 0) return throwNegativeSize(thread, length);
  }
  Handle array = FERRY_TRY(newArray(thread, arrayClass, lengths[0]));
  for (int32_t index = 0; lengths.size() > 1 && index < lengths[0]; index++) {
    HandleScope scope(thread);
    Class& rowClass = *arrayClass.component;
    Handle row = FERRY_TRY(lengths.size() == 2 ? newArray(thread, rowClass, lengths[1])
                                               : newMultiArray(thread, rowClass, lengths.subspan(1)));
    heap::storeElement<Handle>(thread, array, index, row);
  }
  return array;
}

Result<Handle> newByteArray(Thread& thread, Bytes bytes) {
  Handle array = FERRY_TRY(newPrimitiveArray(thread, BasicType::Byte, static_cast<int32_t>(bytes.size())));
  heap::writeBytes(thread, array, gc::kElementsOffset, bytes.data(), bytes.size());
  return array;
}

Result<Handle> cloneObject(Thread& thread, Handle object) {
  Class& type = classOf(object);
  if (type.isArray()) {
    Handle copy = FERRY_TRY(newArray(thread, type, heap::length(object)));
    FERRY_TRY(copyElements(thread, object, 0, copy, 0, heap::length(object)));
    return copy;
  }
  if (!known::cloneableClass.isSupertypeOf(type) || type.hub->strength != gc::Strength::Strong) {
    return throwNew(thread, "java/lang/CloneNotSupportedException", type.javaName());
  }
  Handle copy = FERRY_TRY(allocateInstance(thread, *type.hub));
  uint32_t copied = gc::kHeaderBytes;
  for (uint32_t offset : type.referenceOffsets) {
    HandleScope scope(thread);
    heap::copyBytes(thread, object, copied, copy, copied, offset - copied);
    heap::store<Handle>(thread, copy, offset, FERRY_TRY(heap::loadForProgram(thread, object, offset)));
    copied = offset + gc::kReferenceBytes;
  }
  heap::copyBytes(thread, object, copied, copy, copied, type.fieldsEnd - copied);
  return registerFinalizer(thread, copy);
}

Result<void> copyArray(Thread& thread, Handle from, int32_t fromIndex, Handle to, int32_t toIndex, int32_t length) {
  if (!from || !to) return throwNullPointer(thread);
  FERRY_TRY(checkCopyTypes(thread, from, to));
  FERRY_TRY(checkCopyBounds(thread, from, fromIndex, to, toIndex, length));
  if (classOf(from).isSubtypeOf(classOf(to))) return copyElements(thread, from, fromIndex, to, toIndex, length);
  const Class& wanted = *classOf(to).component;
  for (int32_t index = 0; index < length; index++) {
    HandleScope scope(thread);
    Handle element = FERRY_TRY(heap::loadForProgram(thread, from, heap::elementOffset<Handle>(fromIndex + index)));
    if (element && !wanted.isInstance(element)) return throwElementMismatch(thread, *classOf(from).component, wanted);
    heap::storeElement<Handle>(thread, to, toIndex + index, element);
  }
  return {};
}

int32_t identityHash(Thread& thread, Handle object) {
  if (!object) return 0;
  uint32_t hash = gc::identityHash(object.get(), 0);
  return static_cast<int32_t>(hash != 0 ? hash : gc::identityHash(object.get(), thread.nextIdentityHash()));
}

}  // namespace ferry::vm
