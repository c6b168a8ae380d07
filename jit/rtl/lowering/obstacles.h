// What hardware cannot do. On a path that a call may well avoid, such as `if (verbose) System.out.println(...)`, it
// becomes a trap, so that the Java body runs if the path is taken after all. Anywhere else the method is refused.
#pragma once

#include "jit/rtl/lowering/whole_method.h"

namespace ferry::jit::rtl {

enum class Obstacles : uint8_t {
  Calls,
  All,  // Also the objects that escape analysis has left.
};

// Throws a Refusal.
void cutObstacles(WholeMethod& whole, Obstacles which);

// By a block's order, the trap in which all paths from it end; null if there is a way on.
std::vector<const Node*> findTraps(const Graph& graph);

// For `new int[rows][length]`, whose inputs are the two sizes.
bool makesRows(const Node& node);

}  // namespace ferry::jit::rtl
