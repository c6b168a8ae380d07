// Java's objects as the values of channels. The thread is running for all of these, and when a value is destroyed.
//
// A boxed primitive travels as its bits, so that it never becomes a shared object. Any other object travels by
// reference, and is a global root while a channel has it.
#pragma once

#include "dsm/channels/message.h"
#include "dsm/heap/shared_heap.h"
#include "vm/calls/calls.h"
#include "vm/heap/collection.h"

namespace ferry::dsm {

inline std::shared_ptr<void> keepAlive(vm::Handle object) {
  return {vm::newGlobalRoot(object.get()), vm::releaseGlobalRoot};
}

// Good as long as the pointer is.
inline vm::Handle handleOf(const std::shared_ptr<void>& kept) {
  return vm::Handle(static_cast<vm::Object**>(kept.get()));
}

// Throws MalformedFrame unless each is a box or an object, and the body of each service is a ferry.Service.
void checkValues(const channels::Batch& batch);

channels::Value toValue(vm::Thread& thread, vm::Handle object);
// Throws OutOfMemoryError if this node has no room for it.
vm::Result<vm::Handle> toObject(vm::Thread& thread, SharedHeap& heap, const channels::Value& value);

}  // namespace ferry::dsm
