// A placement policy decides which memory each object prefers. The collector then moves it there, if there is room.
//
// The base class is the `hints` policy, which leaves all that to the user; the others are in hwbridge/placement.
// No function here may collect.
#pragma once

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

}  // namespace ferry::hwbridge
