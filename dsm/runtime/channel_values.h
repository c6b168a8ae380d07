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

inline channels::Value toValue(vm::Thread& thread, vm::Handle object) {
  if (!object) return {};
  vm::Unboxed unboxed = vm::unbox(thread, object);
  if (unboxed.type == vm::BasicType::Reference) return {.object = keepAlive(object)};
  return {.kind = static_cast<uint8_t>(static_cast<unsigned>(unboxed.type) + 1), .bits = unboxed.value.bits};
}

inline vm::Result<vm::Handle> toObject(vm::Thread& thread, const channels::Value& value) {
  if (value.kind == 0) return thread.root(handleOf(value.object).get());
  return vm::box(thread, static_cast<vm::BasicType>(value.kind - 1), {.bits = value.bits});
}

}  // namespace ferry::dsm
