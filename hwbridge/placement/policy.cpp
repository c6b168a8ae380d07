#include "hwbridge/placement/policy.h"

#include "hwbridge/clock/clock.h"
#include "vm/heap/collection.h"

namespace ferry::hwbridge {

void requestMove() {
  spend(Activity::Migration, profile().collectionSeconds);
  vm::requestCollection("placement");
}

void MoveThrottle::noteCall() {
  uint64_t calls = ++calls_;
  if (calls < nextAllowedCall_ || !isWished_.exchange(false)) return;
  nextAllowedCall_ = 2 * calls;
  requestMove();
}

}  // namespace ferry::hwbridge
