// From LLVM's stack map section to the VM's call sites.
#pragma once

#include <span>

#include "vm/code/compiled_code.h"

namespace ferry::jit {

// A record's id indexes `states`.
void readStackMaps(std::span<const uint8_t> section, std::span<vm::SiteState> states, vm::CallSites& sites);
// Zero for code that calls nothing.
size_t frameBytesIn(std::span<const uint8_t> section);

}  // namespace ferry::jit
