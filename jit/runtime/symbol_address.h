// Where the graph's symbols are in this process. For the back ends whose code runs here.
#pragma once

#include "jit/ir/graph.h"

namespace ferry::jit {

Address addressOfSymbol(const Symbol& symbol);

// The bits of a Constant, or the address of the symbol of any other node that is available everywhere.
int64_t bitsOf(const Node& constant);

}  // namespace ferry::jit
