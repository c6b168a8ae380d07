// Moves an object when staying has cost more than moving would, which is the rule for renting or buying skis.
//
// An object's `gain` sums what each access would have saved in the other memory, and never falls below zero (Page,
// "Continuous Inspection Schemes"). So a long past in one phase does not delay the answer to the next. What the gain
// exceeds the object's own move by is its surplus, and a collection is requested once all surpluses together pay for
// it.
//
// Two brakes keep it from thrashing. An object whose stay on the FPGA did not repay the journey needs twice the gain to
// go again. And while a batch has not repaid two collections, perhaps because it has died, the next needs twice as
// much.

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

#include "hwbridge/clock/clock.h"
#include "hwbridge/clock/traffic.h"
#include "hwbridge/placement/policy.h"
#include "vm/heap/collection.h"

namespace ferry::hwbridge {
namespace {

using gc::SideRecord;

constexpr uint8_t kMostBackoff = 40;

// What the policy has learnt about an object. Updates may race, and a lost one does no harm.
struct Usage {
  std::atomic<double> gainSeconds = 0;    // What recent accesses would have saved in the other memory.
  std::atomic<double> repaidSeconds = 0;  // What they have saved in this one since the object last moved.
  uint32_t batch = 0;                     // The objects that it last moved with.
  uint8_t backoff = 0;                    // Grows with each move that did not pay.
  std::atomic<bool> isNominated = false;  // It is on the list of nominees.
};

constinit gc::SideTable<Usage> usages;

bool isOnFpga(const SideRecord& record) { return record.details().memory != gc::kHostMemory && !isLeavingFpga[record]; }

double surplusOf(const SideRecord& record, double gain) {
  bool leaves = isOnFpga(record);
  double believed = leaves ? gain : std::ldexp(gain, -usages[record].backoff);
  return std::max(believed - profile().linkSeconds(record.object->sizeBytes(), /*towardsFpga=*/!leaves), 0.0);
}

class CostPolicy final : public PlacementPolicy {
 public:
  void kernelAccesses(gc::Object* object, double gainOnFpgaSeconds) override {
    account(gc::ensureSideRecord(object), gainOnFpgaSeconds);
  }

  void hostAccesses(SideRecord& record, double lossOnFpgaSeconds) override { account(record, -lossOnFpgaSeconds); }

  // It comes anyway, so each object need only pay for its own move.
  void collectionComes() override {
    std::scoped_lock lock(mutex_);
    moveNominees();
  }

  void collectionEnded() override {
    for (SideRecord* record : std::exchange(leaving_, {})) isLeavingFpga[*record] = false;
    std::erase_if(nominees_,
                  [](SideRecord* record) { return record->object == nullptr || !usages[*record].isNominated; });
    inboundSurplus_ = outboundSurplus_ = 0;
    for (SideRecord* record : nominees_) totalFor(*record) += surplusOf(*record, usages[*record].gainSeconds);
  }

 private:
  double& totalFor(const SideRecord& record) { return isOnFpga(record) ? outboundSurplus_ : inboundSurplus_; }

  void account(SideRecord& record, double gainOnFpga) {
    Usage& usage = usages[record];
    // Already on its way, or held up by a full memory.
    if (record.details().preferred != (isOnFpga(record) ? kFpgaMemory : gc::kHostMemory)) return;
    if (!isOnFpga(record) && gainOnFpga <= 0 && usage.gainSeconds == 0) return;

    std::scoped_lock lock(mutex_);
    if (isOnFpga(record)) usage.repaidSeconds += gainOnFpga;
    if (isOnFpga(record) && usage.batch == batch_) batchDebt_ -= gainOnFpga;
    double before = usage.gainSeconds;
    usage.gainSeconds = std::max(before + (isOnFpga(record) ? -gainOnFpga : gainOnFpga), 0.0);
    double surplus = surplusOf(record, usage.gainSeconds);
    totalFor(record) += surplus - surplusOf(record, before);
    if (surplus == 0) return;
    if (!usage.isNominated.exchange(true)) nominees_.push_back(&record);

    if (batchDebt_ <= 0) patience_ = 1;
    if (inboundSurplus_ / patience_ + outboundSurplus_ <= profile().collectionSeconds) return;
    if (inboundSurplus_ > outboundSurplus_) {
      batch_++;
      batchDebt_ = 2 * profile().collectionSeconds;
      patience_ *= 2;
    }
    moveNominees();
    requestMove();
  }

  void moveNominees() {
    for (SideRecord* record : std::exchange(nominees_, {})) {
      Usage& usage = usages[*record];
      usage.isNominated = false;
      if (surplusOf(*record, usage.gainSeconds) == 0) continue;
      if (isOnFpga(*record)) {
        sendToHost(*record);
      } else {
        sendToFpga(*record);
      }
      usage.gainSeconds = 0;
    }
    inboundSurplus_ = outboundSurplus_ = 0;
  }

  void sendToFpga(SideRecord& record) const {
    // The way back will cost about as much as the gain that paid for the way there.
    usages[record].repaidSeconds = -2 * std::ldexp(usages[record].gainSeconds, -usages[record].backoff);
    usages[record].batch = batch_;
    vm::heapPlan().prefer(record.object, kFpgaMemory);
  }

  // Compiled code cannot collect in the middle of a loop, and the moment at which it can differs between tiers. So the
  // model takes the move to happen now.
  void sendToHost(SideRecord& record) {
    Usage& usage = usages[record];
    usage.backoff = usage.repaidSeconds < 0 ? std::min<uint8_t>(usage.backoff + 1, kMostBackoff) : 0;
    isLeavingFpga[record] = true;
    leaving_.push_back(&record);
    chargeMigration(record.object->sizeBytes(), gc::kHostMemory);
    vm::heapPlan().prefer(record.object, gc::kHostMemory);
  }

  std::mutex mutex_;
  std::vector<SideRecord*> nominees_;  // All that have a surplus, and some that had.
  std::vector<SideRecord*> leaving_;
  double inboundSurplus_ = 0;
  double outboundSurplus_ = 0;
  uint32_t batch_ = 1;
  double batchDebt_ = 0;
  double patience_ = 1;
};

}  // namespace

std::unique_ptr<PlacementPolicy> makeCostPolicy() { return std::make_unique<CostPolicy>(); }

}  // namespace ferry::hwbridge
