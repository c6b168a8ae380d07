// From LLVM's stack map section to the VM's call sites.
#pragma once

#include <span>

#include "vm/runtime/compiled_code.h"

namespace ferry::jit {

// The code's entry and states must be set.
void readStackMaps(std::span<const uint8_t> section, vm::CompiledCode& code);

}  // namespace ferry::jit
