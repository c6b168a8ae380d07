// How each load gets its data on chip before it is due. One that walks through an array needs only a cache that reads
// ahead. One that jumps, from object to object or about a large array, computes its address a memory's latency early.
#pragma once

#include "jit/rtl/schedule/design.h"

namespace ferry::jit::rtl {

// 1 or -1 if the load walks through an array, and otherwise 0.
int directionOf(const Value& load);

// Those that jump, where a deeper pipeline is unlikely to cost more than their misses.
std::vector<Operation*> findLoadsToPrefetch(const Engine& engine, const Segment& segment);

// The prefetch becomes the engine's last operation. The segment must then be scheduled again.
void addPrefetch(const Design& design, Engine& engine, Operation& load);

}  // namespace ferry::jit::rtl
