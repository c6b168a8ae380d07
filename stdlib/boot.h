// Brings the JDK's class library up, in the order that its static initialisers rely on.
//
// The library is OpenJDK's own, and expects two things of a VM. One is its native methods, which are in stdlib/native.
// The other is this sequence. For example, System.initPhase1 calls Thread.currentThread, so the main thread needs its
// Thread object by then, and that object needs a ThreadGroup:
//
//   String, System, Class, and the main thread with its group
//   System.initPhase1   system properties and the standard streams
//   System.initPhase2   the module system
//   System.initPhase3   the system class loader
#pragma once

#include "vm/threads/thread.h"

namespace ferry::stdlib {

// Makes the calling thread the one named "main", and runs the library's three start-up phases.
// Returns the thread group "main".
vm::Result<vm::Handle> bootLibrary(vm::Thread& thread);

}  // namespace ferry::stdlib
