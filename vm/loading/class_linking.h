// Linking (JVMS 5.4): verifying a class, and the loader constraints of its overriding methods. It happens when `java`
// would do it: before a class is initialised, and before reflection or a method handle sees its members.
//
// Invariant: the supertypes of a linked class are linked, and no bytecode of any other class runs. The JDK's own
// classes are linked from the start.
#pragma once

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

Result<void> linkSlowly(Thread& thread, Class& type);
// For an Authority: links the supertypes and makes the checks, but does not mark the class as linked.
Result<void> checkForLinking(Thread& thread, Class& type);

// A failure is not remembered: the next attempt meets it again.
inline Result<void> linkClass(Thread& thread, Class& type) {
  return type.isLinked.load(std::memory_order_acquire) ? Result<void>() : linkSlowly(thread, type);
}

}  // namespace ferry::vm
