// --census: how many objects a run makes and how many it locks, to set beside how many of them are shared.
#pragma once

#include "vm/objects/handle.h"

namespace ferry::vm {

// In a census, every allocation and every entry to a monitor takes its slow path. Compiled code does not.
void countAllocation(size_t bytes);
void countLocking(Object* object);

}  // namespace ferry::vm
