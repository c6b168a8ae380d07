// From a node's frame state to the table that the VM deoptimises by.
#pragma once

#include "jit/ir/graph.h"

namespace ferry::jit {

// Constants go into the table. The other values are added to `machineValues`, and named by their position there.
vm::SiteState describeSite(const Node& site, std::vector<Node*>& machineValues);

}  // namespace ferry::jit
