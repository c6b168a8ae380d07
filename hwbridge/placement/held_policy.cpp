// Whatever a kernel has a reference to prefers FPGA memory, whether the kernel uses it or not. It prefers the host
// again once the program has gone from one collection to the next without giving it to a kernel.

#include <mutex>
#include <vector>

#include "hwbridge/clock/traffic.h"
#include "hwbridge/placement/policy.h"
#include "vm/heap/collection.h"

namespace ferry::hwbridge {
namespace {

struct Holding {
  std::atomic<uint32_t> holders = 0;      // The calls of kernels that have a reference to the object.
  std::atomic<bool> wasHeld = false;      // Since the last collection.
  std::atomic<bool> isNominated = false;  // It is on the list of nominees.
};

constinit gc::SideTable<Holding> holdings;

class HeldPolicy final : public PlacementPolicy {
 public:
  void kernelHolds(gc::Object* object) override {
    gc::SideRecord& record = gc::ensureSideRecord(object);
    std::scoped_lock lock(mutex_);
    holdings[record].holders++;
    holdings[record].wasHeld = true;
    if (holdings[record].isNominated.exchange(true)) return;
    nominees_.push_back(&record);
    vm::heapPlan().prefer(object, kFpgaMemory);
    throttle_.noteWish();
  }

  void kernelLetsGo(gc::Object* object) override { holdings[*gc::findSideRecord(object)].holders--; }

  void callEnded() override { throttle_.noteCall(); }

  void collectionComes() override {
    std::scoped_lock lock(mutex_);
    std::erase_if(nominees_, [](gc::SideRecord* record) {
      if (holdings[*record].wasHeld.exchange(false) || holdings[*record].holders != 0) return false;
      holdings[*record].isNominated = false;
      vm::heapPlan().prefer(record->object, gc::kHostMemory);
      return true;
    });
  }

  void collectionEnded() override {
    std::erase_if(nominees_,
                  [](gc::SideRecord* record) { return record->object == nullptr || !holdings[*record].isNominated; });
  }

 private:
  std::mutex mutex_;
  std::vector<gc::SideRecord*> nominees_;
  MoveThrottle throttle_;
};

}  // namespace

std::unique_ptr<PlacementPolicy> makeHeldPolicy() { return std::make_unique<HeldPolicy>(); }

}  // namespace ferry::hwbridge
