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

bool isOnFpga(const SideRecord& record) {
  return record.details().memory != gc::kHostMemory && !record.details().usage.isLeaving;
}

double surplusOf(const SideRecord& record, double gain) {
  bool leaves = isOnFpga(record);
  double believed = leaves ? gain : std::ldexp(gain, -record.details().usage.backoff);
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
    for (SideRecord* record : std::exchange(leaving_, {})) record->details().usage.isLeaving = false;
    std::erase_if(nominees_,
                  [](SideRecord* record) { return record->object == nullptr || !record->details().usage.isNominated; });
    inboundSurplus_ = outboundSurplus_ = 0;
    for (SideRecord* record : nominees_) totalFor(*record) += surplusOf(*record, record->details().usage.gainSeconds);
  }

 private:
  double& totalFor(const SideRecord& record) { return isOnFpga(record) ? outboundSurplus_ : inboundSurplus_; }

  void account(SideRecord& record, double gainOnFpga) {
    gc::Usage& usage = record.details().usage;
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
      gc::Usage& usage = record->details().usage;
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
    record.details().usage.repaidSeconds =
        -2 * std::ldexp(record.details().usage.gainSeconds, -record.details().usage.backoff);
    record.details().usage.batch = batch_;
    vm::heapPlan().prefer(record.object, kFpgaMemory);
  }

  // Compiled code cannot collect in the middle of a loop, and the moment at which it can differs between tiers. So the
  // model takes the move to happen now.
  void sendToHost(SideRecord& record) {
    gc::Usage& usage = record.details().usage;
    usage.backoff = usage.repaidSeconds < 0 ? std::min<uint8_t>(usage.backoff + 1, kMostBackoff) : 0;
    usage.isLeaving = true;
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
