// Works out where a class's fields lie, and builds its hub: the display, the secondary table and the vtable.
#pragma once

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// For a class whose supertypes, methods and file (or component type) are in place. Returns the inherited methods
// that it overrides; nothing is overridden until the caller says so.
Result<std::vector<Method*>> layOutClass(Thread& thread, Class& type);

}  // namespace ferry::vm
