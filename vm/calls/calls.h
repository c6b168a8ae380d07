// Calling Java from C++.
#pragma once

#include <initializer_list>
#include <span>
#include <type_traits>

#include "vm/calls/known.h"

namespace ferry::vm {

// The lowest level. The arguments are the topmost slots in use on the thread's Java stack, and the callee may
// overwrite them. The result is raw, and means nothing if an exception is pending.
Slot invoke(Thread& thread, Method& method, Slot* arguments);
// The same, past the method's dispatcher.
Slot invokeBody(Thread& thread, Method& method, Slot* arguments);

// Puts a dispatcher in the method's entry (or, with null, removes it) and undoes all inlined copies of the method.
void setDispatcher(Thread& thread, Method& method, Dispatcher* dispatcher);

// An argument or result that is safe across collections. The method's descriptor says which half counts.
struct Value {
  Slot primitive;
  Handle reference;

  Value() = default;
  Value(Handle value) : reference(value) {}
  Value(Slot value) : primitive(value) {}
  Value(int32_t value) : primitive{.i = value} {}
  Value(int64_t value) : primitive{.l = value} {}
  Value(float value) : primitive{.f = value} {}
  Value(double value) : primitive{.d = value} {}
};

// Calls exactly this method, with one Value for the receiver, if any, and one for each parameter.
// The caller has initialised the class and checked the receiver.
Result<Value> call(Thread& thread, Method& method, std::span<const Value> arguments);
// Selects the method by the receiver first. Throws NullPointerException and IncompatibleClassChangeError.
Result<Value> callVirtual(Thread& thread, Method& resolved, std::span<const Value> arguments);

// A static method or constructor is called as it is, any other virtually.
Result<Value> call(Thread& thread, KnownMethod& method, std::initializer_list<Value> arguments = {});
// `new`, then the constructor. The arguments leave out the receiver.
Result<Handle> construct(Thread& thread, KnownMethod& constructor, std::initializer_list<Value> arguments = {});

// As valueOf does. `type` is primitive.
Result<Handle> box(Thread& thread, BasicType type, Slot value);

struct Unboxed {
  BasicType type;  // Reference if the object is no box.
  Slot value;
};
Unboxed unbox(Thread& thread, Handle object);

}  // namespace ferry::vm
