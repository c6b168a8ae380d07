// Which accesses of one loop's body may touch the same cell, and how many iterations apart.
#pragma once

#include <optional>
#include <span>

#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

// `later`, `distance` iterations on, must come at least a cycle after `earlier`.
struct Dependence {
  Value* earlier;
  Value* later;
  int distance;
};

// Whether the two are of one memory, and one of them is a store.
bool mayConflict(const Value* left, const Value* right);

// The least number of iterations, from 1, after which `later` may touch the cell of `earlier`. Nothing if it never
// does.
std::optional<int> carriedDistance(const Loop& loop, Value* earlier, Value* later);

// `accesses` are in program order. `pipelined` is their loop if its iterations overlap, and otherwise null.
std::vector<Dependence> findDependences(std::span<Value* const> accesses, const Loop* pipelined);

}  // namespace ferry::jit::rtl
