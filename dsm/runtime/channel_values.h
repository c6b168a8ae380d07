// Java's objects as the values of channels. The thread is running for all of these, and when a value is destroyed.
//
// A boxed primitive travels as its bits, so that it never becomes a shared object. Any other object travels by
// reference, and is a global root while a channel has it.
#pragma once

#include "dsm/channels/message.h"
#include "vm/runtime/calls.h"
#include "vm/runtime/collection.h"

namespace ferry::dsm {

inline std::shared_ptr<void> keepAlive(vm::Handle object) {
  return {vm::newGlobalRoot(object.get()), vm::releaseGlobalRoot};
}

// Good as long as the pointer is.
inline vm::Handle handleOf(const std::shared_ptr<void>& kept) {
  return vm::Handle(static_cast<vm::Object**>(kept.get()));
}

channels::Value toValue(vm::Thread& thread, vm::Handle object);
vm::Result<vm::Handle> toObject(vm::Thread& thread, const channels::Value& value);

}  // namespace ferry::dsm
