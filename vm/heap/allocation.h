// Making objects. Everything here may throw OutOfMemoryError.
#pragma once

#include <span>

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// Zeroed memory from the thread's buffer, or 0.
inline Address allocateFromBuffer(Thread& thread, size_t bytes) {
  gc::AllocationBuffer& buffer = thread.allocationBuffer;
  if (buffer.limit - buffer.top < bytes) return 0;
  return std::exchange(buffer.top, buffer.top + bytes);
}

// Zeroed memory, after every kind of collection that may help.
Result<Address> allocateMemory(Thread& thread, size_t bytes);
// Neither initialises the class nor runs a constructor.
Result<Handle> allocateInstance(Thread& thread, const Hub& hub);
// What the `new` instruction does: also throws InstantiationError, and initialises the class.
Result<Handle> newInstance(Thread& thread, Class& type);
// If the object has one. That is due once Object's constructor has completed for it (JLS 12.6.1), or it is a clone.
Result<Handle> registerFinalizer(Thread& thread, Handle object);

// These also throw NegativeArraySizeException.
Result<Handle> newArray(Thread& thread, Class& arrayClass, int32_t length);
Result<Handle> newArrayOf(Thread& thread, Class& component, int32_t length);
Result<Handle> newPrimitiveArray(Thread& thread, BasicType element, int32_t length);
Result<Handle> newMultiArray(Thread& thread, Class& arrayClass, std::span<const int32_t> lengths);
Result<Handle> newByteArray(Thread& thread, Bytes bytes);

// Object.clone; also throws CloneNotSupportedException.
Result<Handle> cloneObject(Thread& thread, Handle object);
// System.arraycopy, with all its checks.
Result<void> copyArray(Thread& thread, Handle from, int32_t fromIndex, Handle to, int32_t toIndex, int32_t length);

int32_t identityHash(Thread& thread, Handle object);

}  // namespace ferry::vm
