// The first tier: runs any method, and gathers the profile that the compiler works from.
#pragma once

#include "vm/runtime/runtime.h"

namespace ferry::vm {

// It applies whatever barriers the runtime is started with.
Executor& interpreter();

}  // namespace ferry::vm
