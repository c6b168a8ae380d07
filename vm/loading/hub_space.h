// The memory of hubs. It is limited, since an object's header names its hub in 32 bits.
#pragma once

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// Unloads classes if that is what it takes, and throws OutOfMemoryError if even that leaves no room.
Result<Address> allocateHubs(Thread& thread, const Class& type, size_t bytes);

// For a class that is being unloaded. Other classes may get the same class words.
void releaseHubs(Class& type);

// For an Authority. Zero if there is no room. The last part of the space is a reserve for the JDK's classes.
Address tryAllocateHubs(size_t bytes, bool mayUseReserve);

}  // namespace ferry::vm
