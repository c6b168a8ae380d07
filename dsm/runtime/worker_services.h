// What a worker does for itself, of all that the library's boot set going on the master.
#pragma once

#include "vm/threads/thread.h"

namespace ferry::dsm {

// Before the first of the program's threads runs here.
void prepareWorker(vm::Thread& thread);

// Enqueues the references that this node's collector clears, so that they need not be shared. The body of a thread.
[[noreturn]] void handleReferences(vm::Thread& thread);

}  // namespace ferry::dsm
