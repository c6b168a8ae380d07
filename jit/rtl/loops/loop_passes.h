// What happens to the dataflow between lowering and scheduling, in this order.
#pragma once

#include "jit/rtl/dataflow/builder.h"

namespace ferry::jit::rtl {

// Gives the stores on the two sides of a branch one port.
void mergeStores(Builder& out);

// Keeps a cell in a register while an inner loop uses no other cell of its memory, as `sums[i] += ...` does.
void promoteScalars(Builder& out);

// Drops the loads and phis that nothing uses, which would otherwise look like dependences.
void removeDeadValues(Dataflow& dataflow);

// Chooses the outer loops whose iterations run as threads. See threading.cpp.
void chooseThreadedLoops(Builder& out);

// Lets a load start before the stores of earlier iterations are known to miss its cell. See hazards.cpp.
void coverHazards(Builder& out);

// The value that leaves any other unchanged under the operator of a reduction.
uint64_t identityOf(Kind reduction, unsigned bits);

}  // namespace ferry::jit::rtl
