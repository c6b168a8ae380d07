// From a dataflow to a design, in this order.
#pragma once

#include "jit/rtl/schedule/design.h"

namespace ferry::jit::rtl {

// Makes the engines and their segments, with the operations that something needs and the edges between them.
void partition(Design& design);

// Gives each operation its stage, and each loop the shortest interval that it finds.
void schedule(Design& design);

// What is wrong with the segment's schedule, if anything. It shares no logic with the scheduler.
std::optional<std::string> findScheduleFault(const Segment& segment, double stageNanos);

// Chooses the threads, the lanes and the caches. If even the smallest design is over the budget, it chooses that.
void chooseSizes(Design& design, const Area& budget, std::optional<unsigned> mostLanes);

Area estimateArea(const Design& design);

}  // namespace ferry::jit::rtl
