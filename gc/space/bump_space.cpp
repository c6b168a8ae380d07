#include "gc/space/bump_space.h"

#include <algorithm>

#include "gc/base/assert.h"
#include "gc/base/pages.h"
#include "gc/base/reservation.h"
#include "gc/space/poison.h"

namespace ferry::gc {

void BumpSpace::setTop(Address top) {
  FERRY_ASSERT(bottom_ <= top && top <= range_.end);
  top_.store(top, std::memory_order_relaxed);
}

void BumpSpace::vacate(bool poisoning) {
  touchedEnd_ = std::max(touchedEnd_, top());
  if (poisoning) poison(used());
  bottom_ = poisoning && top() - range_.begin < kPoisonSlackBytes ? top() : range_.begin;
  setTop(bottom_);
}

void BumpSpace::trim(size_t keptBytes) {
  // Poison must outlast a trim, so a space that has moved on keeps its slack.
  if (bottom_ != range_.begin) keptBytes += kPoisonSlackBytes;
  Address keptEnd = alignUp(std::max(top(), range_.begin + keptBytes), kHugePageBytes);
  if (touchedEnd_ <= keptEnd + keptBytes / 2 + kHugePageBytes) return;
  releasePages(keptEnd, alignUp(touchedEnd_, kHugePageBytes));
  touchedEnd_ = keptEnd;
}

}  // namespace ferry::gc
