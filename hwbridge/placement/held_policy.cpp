// Whatever a kernel has a reference to prefers FPGA memory, whether the kernel uses it or not. It prefers the host
// again once the program has gone from one collection to the next without giving it to a kernel.

#include <mutex>
#include <vector>

#include "hwbridge/clock/traffic.h"
#include "hwbridge/placement/policy.h"
#include "vm/heap/collection.h"

namespace ferry::hwbridge {
namespace {

class HeldPolicy final : public PlacementPolicy {
 public:
  void kernelHolds(gc::Object* object) override {
    gc::SideRecord& record = gc::ensureSideRecord(object);
    std::scoped_lock lock(mutex_);
    record.details().usage.holders++;
    record.details().usage.wasHeld = true;
    if (record.details().usage.isNominated.exchange(true)) return;
    nominees_.push_back(&record);
    vm::heapPlan().prefer(object, kFpgaMemory);
    throttle_.noteWish();
  }

  void kernelLetsGo(gc::Object* object) override { gc::findSideRecord(object)->details().usage.holders--; }

  void callEnded() override { throttle_.noteCall(); }

  void collectionComes() override {
    std::scoped_lock lock(mutex_);
    std::erase_if(nominees_, [](gc::SideRecord* record) {
      if (record->details().usage.wasHeld.exchange(false) || record->details().usage.holders != 0) return false;
      record->details().usage.isNominated = false;
      vm::heapPlan().prefer(record->object, gc::kHostMemory);
      return true;
    });
  }

  void collectionEnded() override {
    std::erase_if(nominees_, [](gc::SideRecord* record) {
      return record->object == nullptr || !record->details().usage.isNominated;
    });
  }

 private:
  std::mutex mutex_;
  std::vector<gc::SideRecord*> nominees_;
  MoveThrottle throttle_;
};

}  // namespace

std::unique_ptr<PlacementPolicy> makeHeldPolicy() { return std::make_unique<HeldPolicy>(); }

}  // namespace ferry::hwbridge
