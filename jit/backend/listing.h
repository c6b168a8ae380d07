// What --jit-print shows: the optimised graph, then the machine code, with the barriers marked in both.
#pragma once

#include "jit/ir/graph.h"

namespace ferry::jit {

// In `assembly`, each debug line is a node's id.
std::string listCode(Graph& graph, const vm::CompiledCode& code, std::string_view assembly);

}  // namespace ferry::jit
