// Hands memory to the mutators: small objects from eden, through thread-local buffers, and large ones from their space.
//
// Invariant: both draw on one budget, which the plan sets after each collection. So the heap's limit holds for any
// mix of sizes, and eden, which is as large as that limit, cannot overflow.
#pragma once

#include <atomic>

#include "gc/plan/plan.h"
#include "gc/space/bump_space.h"
#include "gc/space/large_object_space.h"

namespace ferry::gc {

class Allocator {
 public:
  // See Plan::allocate.
  Address allocate(BumpSpace& eden, LargeObjectSpace& large, AllocationBuffer* buffer, size_t bytes);

  void setBudget(size_t bytes);
  // Mutators are stopped.
  void raiseBudget(size_t bytes) { budgetBytes_ += bytes; }
  size_t budgetBytes() const { return budgetBytes_; }
  size_t spentBytes() const { return spentBytes_.load(std::memory_order_relaxed); }
  // Has a request been refused since the budget was set?
  bool exhausted() const { return exhausted_.load(std::memory_order_relaxed); }

 private:
  Address allocateSmall(BumpSpace& eden, AllocationBuffer* buffer, size_t bytes);
  Address allocateLarge(LargeObjectSpace& large, size_t bytes);
  // Takes `neededBytes` and up to `optionalBytes` more. Returns the sum, or 0 if the budget is too small.
  size_t spend(size_t neededBytes, size_t optionalBytes);

  size_t budgetBytes_ = 0;
  std::atomic<size_t> spentBytes_ = 0;
  std::atomic<bool> exhausted_ = false;
};

}  // namespace ferry::gc
