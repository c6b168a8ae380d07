// The semispace plan: every collection copies all live small objects into the empty one of two halves.
//
//    [ large objects | half | eden | half ]
//
// New objects go to eden and not behind the survivors. So only the live data needs memory twice, and allocation
// reuses the same cache lines in every cycle. Invariant: between collections, `spare_` is empty.
#pragma once

#include "gc/plan/copying_plan.h"

namespace ferry::gc {

class SemispacePlan : public CopyingPlan {
 public:
  explicit SemispacePlan(HeapLimits limits);

  std::string_view name() const override { return "semispace"; }
  PlanTraits traits() const override { return {}; }
  Address allocate(AllocationBuffer* buffer, size_t bytes) override;
  CollectionReport collect(VmBinding& vm, Effort effort, size_t wantedBytes) override;
  void verify(VmBinding& vm) override;
  std::string_view spaceOf(const Object* object) const override;

 protected:
  AddressRange condemned() const { return spanning(eden_.range(), survivors_->range()); }
  void copyToOtherHalf(VmBinding& vm, Effort effort);
  // Ends a trace that filled the spare half up to `top`.
  void flip(Address top);
  // Ends a collection.
  void resume(Effort effort, size_t wantedBytes);

  BumpSpace lowerHalf_{nextSpace()};
  BumpSpace eden_{nextSpace()};
  BumpSpace upperHalf_{nextSpace()};
  BumpSpace* survivors_ = &lowerHalf_;
  BumpSpace* spare_ = &upperHalf_;
};

}  // namespace ferry::gc
