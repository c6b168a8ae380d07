#include "gc/plan/semispace.h"

#include <utility>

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

}  // namespace

SemispacePlan::SemispacePlan(HeapLimits limits)
    : CopyingPlan(limits, /*bumpSpaceCount=*/3, /*largestHeadroomMultiple=*/8) {
  resumeAllocation(0, sizer_.headroomBytes(), 0);
}

Address SemispacePlan::allocate(AllocationBuffer* buffer, size_t bytes) {
  return allocator_.allocate(eden_, large_, buffer, bytes);
}

CollectionReport SemispacePlan::collect(VmBinding& vm, Effort effort, size_t wantedBytes) {
  size_t usedBefore = usedBytes();
  copyToOtherHalf(vm, effort);
  resume(effort, wantedBytes);
  return {.full = true, .usedBytesBefore = usedBefore, .usedBytesAfter = usedBytes()};
}

void SemispacePlan::copyToOtherHalf(VmBinding& vm, Effort effort) {
  flip(evacuateAll(vm, effort, ToOtherHalf{condemned(), spare_->top()}).top);
}

void SemispacePlan::flip(Address top) {
  spare_->setTop(top);
  eden_.vacate(poisoning_);
  survivors_->vacate(poisoning_);
  std::swap(survivors_, spare_);
}

void SemispacePlan::resume(Effort effort, size_t wantedBytes) {
  resizeHeap(effort, survivors_->used().bytes());
  resumeAllocation(survivors_->used().bytes(), sizer_.headroomBytes(), wantedBytes);
  eden_.trim(sizer_.headroomBytes());
  survivors_->trim(sizer_.recentLiveBytes());
  spare_->trim(sizer_.recentLiveBytes());
}

void SemispacePlan::verify(VmBinding& vm) { verifyHeap(vm, {survivors_, &eden_}, {&large_}); }

std::string_view SemispacePlan::spaceOf(const Object* object) const {
  if (large_.range().contains(addressOf(object))) return "large";
  if (eden_.range().contains(addressOf(object))) return "eden";
  return survivors_ == &lowerHalf_ ? "lower-half" : "upper-half";
}

std::unique_ptr<Plan> makeSemispacePlan(HeapLimits limits) { return std::make_unique<SemispacePlan>(limits); }

}  // namespace ferry::gc
