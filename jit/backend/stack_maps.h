// From LLVM's stack map section to the VM's call sites.
#pragma once

#include <llvm/Object/ObjectFile.h>

#include <span>

#include "vm/code/compiled_code.h"

namespace ferry::jit {

// Empty for code that calls nothing. The VM needs only offsets from it, so it is read as it is, and never linked.
std::span<const uint8_t> stackMapSectionOf(const llvm::object::ObjectFile& object);
// A record's id indexes `states`.
void readStackMaps(std::span<const uint8_t> section, std::span<vm::SiteState> states, vm::CallSites& sites);
// Zero for code that calls nothing.
size_t frameBytesIn(std::span<const uint8_t> section);

}  // namespace ferry::jit
