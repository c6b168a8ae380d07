// The semispace plan: every collection copies all live small objects into the empty one of two halves.
//
//    [ large objects | half | eden | half ]
//
// New objects go to eden and not behind the survivors. So only the live data needs memory twice, and allocation
// reuses the same cache lines in every cycle. Invariant: between collections, `spare_` is empty.
#include <utility>

#include "gc/plan/copying_plan.h"
#include "gc/plan/verifier.h"

namespace ferry::gc {

namespace {

struct ToOtherHalf {
  AddressRange condemned;
  Address top;

  bool moves(Address object) const { return condemned.contains(object); }
  Address place(Address /*object*/, size_t bytes) { return std::exchange(top, top + bytes); }
  void remember(Address /*slot*/, Address /*target*/) const {}
};

class SemispacePlan final : public CopyingPlan {
 public:
  explicit SemispacePlan(HeapLimits limits) : CopyingPlan(limits, /*bumpSpaceCount=*/3, /*largestHeadroomMultiple=*/8) {
    resumeAllocation(0, sizer_.headroomBytes(), 0);
  }

  std::string_view name() const override { return "semispace"; }
  PlanTraits traits() const override { return {}; }

  Address allocate(AllocationBuffer* buffer, size_t bytes) override {
    return allocator_.allocate(eden_, large_, buffer, bytes);
  }

  CollectionReport collect(VmBinding& vm, Effort effort, size_t wantedBytes) override {
    size_t usedBefore = usedBytes();
    ToOtherHalf route{.condemned = spanning(eden_.range(), survivors_->range()), .top = spare_->top()};
    spare_->setTop(evacuateAll(vm, effort, route).top);
    eden_.vacate(poisoning_);
    survivors_->vacate(poisoning_);
    std::swap(survivors_, spare_);

    resizeHeap(effort, survivors_->used().bytes());
    resumeAllocation(survivors_->used().bytes(), sizer_.headroomBytes(), wantedBytes);
    eden_.trim(sizer_.headroomBytes());
    survivors_->trim(sizer_.recentLiveBytes());
    spare_->trim(sizer_.recentLiveBytes());
    return {.full = true, .usedBytesBefore = usedBefore, .usedBytesAfter = usedBytes()};
  }

  void verify(VmBinding& vm) override { verifyHeap(vm, {survivors_, &eden_}, large_); }

 private:
  BumpSpace lowerHalf_{nextSpace()};
  BumpSpace eden_{nextSpace()};
  BumpSpace upperHalf_{nextSpace()};
  BumpSpace* survivors_ = &lowerHalf_;
  BumpSpace* spare_ = &upperHalf_;
};

}  // namespace

std::unique_ptr<Plan> makeSemispacePlan(HeapLimits limits) { return std::make_unique<SemispacePlan>(limits); }

}  // namespace ferry::gc
