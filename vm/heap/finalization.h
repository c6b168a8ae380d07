// Garbage with a finalizer or a cleaner is freed only by the collection after that has run. A program that makes such
// garbage faster than the library's threads dispose of it fills the heap, and must wait for them rather than fail.
#pragma once

#include "vm/threads/thread.h"

namespace ferry::vm {

// Waits while the reference handler and the finalizer thread make progress. Returns at once, with false, if they have
// nothing to do and `foundReferences` does not say that they just had. Allocates nothing.
bool awaitFinalization(Thread& thread, bool foundReferences);

}  // namespace ferry::vm
