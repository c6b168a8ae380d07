// What scalar replacement and the merging of allocations share.
#pragma once

#include "jit/ir/graph.h"

namespace ferry::jit {

// A New, a short NewArray or a Box.
bool isReplaceable(const Node* node);

// False if this use of an object like `allocation` lets it escape. Adds what it accesses to `fields`.
bool recordUse(const Node* user, size_t position, const Node* allocation, std::vector<MemoryAccess>& fields);

}  // namespace ferry::jit
