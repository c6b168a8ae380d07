// Brings the JDK's class library up, in the order that its static initialisers rely on.
#pragma once

#include "vm/threads/thread.h"

namespace ferry::stdlib {

// Makes the calling thread the one named "main", and runs the library's three start-up phases.
// Returns the thread group "main".
vm::Result<vm::Handle> bootLibrary(vm::Thread& thread);

}  // namespace ferry::stdlib
