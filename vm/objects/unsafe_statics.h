// How Unsafe names a static field. `java` keeps statics inside the Class object, and programs rely on that: they pass
// the class itself as the base. Here statics are an object of their own, so a program gets the class and an offset that
// is too large for a Class's own fields, and each access turns that pair into the real one.
//
// The JDK's own code always asks for the base. It gets the real pair, and its accesses need no test.
#pragma once

#include "vm/objects/class.h"

namespace ferry::vm {

constexpr int64_t kStaticOffsetBias = 4096;

// The frames of this class only pass a call on.
inline bool isInternalUnsafe(const Class& type) { return type.name == "jdk/internal/misc/Unsafe"; }

inline bool callsUnsafeForProgram(const Class& caller) {
  return !caller.isPartOfJdk() || caller.name == "sun/misc/Unsafe";
}

}  // namespace ferry::vm
