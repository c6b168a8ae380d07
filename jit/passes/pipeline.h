// From a request to the graph that either back end takes.
#pragma once

#include "jit/ir/graph.h"
#include "vm/code/compile_broker.h"

namespace ferry::jit {

// The thread is running. The code has all but its addresses and its call sites.
vm::CompileResult prepareGraph(vm::Thread& thread, const vm::CompileRequest& request, const Target& target,
                               Graph& graph);

// Escape analysis, until no more objects can be replaced by their fields.
void replaceObjects(Graph& graph, const Target& target, const vm::CompileRequest& request);

void requireNoFault(const std::optional<std::string>& fault, const Method& method);

}  // namespace ferry::jit
