// The graph as text, for people and for the tests of the passes. Each block is a heading and a line for each node:
//
//   B0: runs 1 times, to B1
//     Check5 Not4  (area:8)    its name, its inputs, and the method and line where it would deoptimise
//     Load7 Pi6 0 .side        an access also names its field
#pragma once

#include "jit/ir/graph.h"

namespace ferry::jit {

std::string listGraph(const Graph& graph);

// "Shapes.total([LShapes$Shape;)J", and where the code is entered if that is at a loop.
std::string titleOf(const Method& method, std::optional<uint32_t> osrBci);

// What a listing calls the barrier that the node is or has. Empty if there is none.
std::string_view barrierOf(const Node& node);
// Ends the line, after a comment that names the barrier, if any.
std::string withBarrier(const std::string& line, std::string_view barrier);

}  // namespace ferry::jit
