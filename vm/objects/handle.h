// How C++ holds Java values. A collection moves objects and updates the roots, but not a pointer in a C++ variable:
//
//   Object* pointer = handle.get();
//   initialize(thread, type);   // Runs Java code, which may collect.
//   use(pointer);               // Wrong: the object may have moved.
//   use(handle.get());          // Right: a handle reads its root again.
//
// Invariant: any function that takes a Thread& may collect, so no Object* survives a call to one. Outside the
// interpreter and the access interface, code holds references only as handles, and is then safe by construction.
#pragma once

#include <cstdint>

#include "gc/object/object.h"

namespace ferry::vm {

using gc::Object;

// One local variable, argument or operand. A long or a double takes two slots and lies in the first.
// Booleans, bytes, chars and shorts are widened to `i`.
union Slot {
  uint64_t bits = 0;
  int32_t i;
  int64_t l;
  float f;
  double d;
  Object* ref;
};

// Names a reference by the root that holds it, so it follows the object when that moves. It is valid as long as
// that root is: for Thread::root, until the innermost HandleScope ends. A JNI jobject is the same pointer.
class Handle {
 public:
  Handle() = default;
  explicit Handle(Object* const* root) : root_(root != nullptr && *root != nullptr ? root : nullptr) {}

  explicit operator bool() const { return root_ != nullptr; }
  bool operator==(const Handle& other) const { return get() == other.get(); }

  Object* get() const { return root_ != nullptr ? *root_ : nullptr; }
  Object* const* root() const { return root_; }

 private:
  Object* const* root_ = nullptr;
};

}  // namespace ferry::vm
