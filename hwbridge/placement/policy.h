// The placement policies, and what they share.
#pragma once

#include <memory>

#include "gc/object/side_table.h"
#include "hwbridge/mmu/placement_policy.h"

namespace ferry::hwbridge {

std::unique_ptr<PlacementPolicy> makeHeldPolicy();
std::unique_ptr<PlacementPolicy> makeCostPolicy();

// Set by a policy once the object's move to the host is decided, and waits only for a collection.
inline constinit gc::SideTable<std::atomic<bool>> isLeavingFpga;

// Asks for a collection that has no other purpose than moving data, and puts its cost on the calling thread's clock.
void requestMove();

// For moves that are wanted at calls. One is requested at once, but the next only after as many calls again, so that
// fresh data in each of n calls causes log n collections.
class MoveThrottle {
 public:
  void noteWish() { isWished_ = true; }
  void noteCall();

 private:
  std::atomic<bool> isWished_ = false;
  std::atomic<uint64_t> calls_ = 0;
  std::atomic<uint64_t> nextAllowedCall_ = 0;
};

}  // namespace ferry::hwbridge
