// The verifier on the classes of a running VM, whose loaders it asks for the classes that it needs.
#pragma once

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// For Runtime::verifyClass.
Result<void> verifyLoadedClass(Thread& thread, Class& type);

}  // namespace ferry::vm
