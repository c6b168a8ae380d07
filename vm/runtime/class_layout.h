// Works out where a class's fields lie, and builds its hub: the display, the secondary table and the vtable.
#pragma once

#include "vm/runtime/class.h"

namespace ferry::vm {

// For a class whose supertypes, methods and file (or component type) are in place. Returns the inherited methods
// that it overrides; nothing is overridden until the caller says so.
std::vector<Method*> layOutClass(Class& type);

// For a class that is being unloaded. Other classes may get the same class words.
void releaseHubs(Class& type);

}  // namespace ferry::vm
