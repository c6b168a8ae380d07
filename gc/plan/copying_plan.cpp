#include "gc/plan/copying_plan.h"

#include <numeric>

namespace ferry::gc {

namespace {

size_t bumpSpaceBytes(HeapLimits limits) { return limits.maximumBytes + BumpSpace::kPoisonSlackBytes; }

}  // namespace

CopyingPlan::CopyingPlan(HeapLimits limits, size_t bumpSpaceCount, size_t largestHeadroomMultiple)
    : limits_(limits),
      map_(LargeObjectSpace::addressBytesFor(limits.maximumBytes) + bumpSpaceCount * bumpSpaceBytes(limits),
           1 + bumpSpaceCount),
      large_(map_.take(LargeObjectSpace::addressBytesFor(limits.maximumBytes))),
      stack_(std::reduce(limits.deviceBytes.begin(), limits.deviceBytes.end(), limits.maximumBytes)),
      sizer_(limits, largestHeadroomMultiple) {}

size_t CopyingPlan::capacityBytes() const {
  return std::max(survivingBytes_ + allocator_.budgetBytes(), sizer_.liveBytes() + sizer_.headroomBytes());
}

void CopyingPlan::openReserve(size_t bytes) {
  if (survivingBytes_ + allocator_.spentBytes() + bytes <= limits_.maximumBytes) allocator_.allow(bytes);
}

AddressRange CopyingPlan::nextSpace() { return map_.take(bumpSpaceBytes(limits_)); }

void CopyingPlan::resizeHeap(Effort effort, size_t copiedBytes) {
  size_t formerLiveBytes = sizer_.recentLiveBytes();
  sizer_.update({.liveBytes = copiedBytes + large_.usedBytes(),
                 .timeShare = fullCost_.endPause(),
                 .forced = allocator_.exhausted(),
                 .lastResort = effort == Effort::LastResort});
  if (sizer_.recentLiveBytes() < formerLiveBytes) stack_.trim(sizer_.recentLiveBytes());
}

void CopyingPlan::resumeAllocation(size_t smallSurvivorBytes, size_t budgetBytes, size_t wantedBytes) {
  survivingBytes_ = smallSurvivorBytes + large_.usedBytes();
  size_t freeBytes = limits_.maximumBytes - survivingBytes_;
  freeBytes -= std::min(freeBytes, limits_.reserveBytes);
  if (wantedBytes <= freeBytes) budgetBytes += wantedBytes;
  allocator_.setBudget(sizer_.givesUp() ? 0 : std::min(budgetBytes, freeBytes));
  large_.trim(std::max(allocator_.budgetBytes(), sizer_.headroomBytes()));
}

}  // namespace ferry::gc
