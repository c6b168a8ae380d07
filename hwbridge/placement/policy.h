// A placement policy decides which memory each object prefers. The collector then moves it there, if there is room.
//
// The base class is the `hints` policy, which leaves all that to the user. No function here may collect.
#pragma once

#include <memory>

#include "gc/object/side_record.h"

namespace ferry::hwbridge {

class PlacementPolicy {
 public:
  virtual ~PlacementPolicy() = default;

  // From a call's first reference to the object until the call is over.
  virtual void kernelHolds(gc::Object* /*object*/) {}
  virtual void kernelLetsGo(gc::Object* /*object*/) {}
  // Each with what the access gains, or loses, if the object is in FPGA memory.
  virtual void kernelAccesses(gc::Object* /*object*/, double /*gainOnFpgaSeconds*/) {}
  virtual void hostAccesses(gc::SideRecord& /*record*/, double /*lossOnFpgaSeconds*/) {}
  virtual void callEnded() {}

  // As in vm::Extension.
  virtual void collectionComes() {}
  virtual void collectionEnded() {}
};

std::unique_ptr<PlacementPolicy> makeHeldPolicy();
std::unique_ptr<PlacementPolicy> makeCostPolicy();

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
