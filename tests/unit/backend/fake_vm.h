// What the linker needs of a VM: a code cache, here one that can be watched and made to look full.
#pragma once

#include <atomic>

#include "vm/code/code_cache.h"

namespace ferry::vm {

inline std::atomic<bool> codeCacheLooksFull = false;

}  // namespace ferry::vm
