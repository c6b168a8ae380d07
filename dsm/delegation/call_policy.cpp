#include "dsm/delegation/call_policy.h"

#include <algorithm>

namespace ferry::dsm {
namespace {

constexpr int kHighestThreshold = 4096;
// So that one cold call is not enough.
constexpr uint32_t kMostWaitsPerCall = 4;
// Calls without waits build up this much credit, so that the waits at the start of a burst do not end it.
constexpr int kLargestCredit = 512;

constexpr int kCreditOfTrial = 32;
constexpr uint64_t kTrialBackOff = 32;
// Only calls that follow each other closely can come in bursts, so they bring the next trial closer by this many.
constexpr uint64_t kWeightOfHurriedCall = 64;

constexpr int kEvidenceToStop = 64;
// Moving the data pays once a node makes more than this many calls in a row.
constexpr int kCallsPerMove = 4;
// A call that computes for several round trips is better made by the node that would otherwise be idle.
constexpr int64_t kLongCallNanos = 250'000;
constexpr int64_t kNanosPerEvidence = 50'000;

constexpr uint32_t kMostRoundsApart = 1 << 16;

bool releasesTogether(Family family) { return family == Family::Barrier || family == Family::Latch; }

// One wait outweighs this many calls without any. It stands for the waits and wake-ups of other nodes too.
int weightOfWait(Family family) {
  if (releasesTogether(family)) return 16;
  return family == Family::Container ? 3 : 2;
}

}  // namespace

bool Contention::noteCall(NodeId node, Effect effect) {
  bool writes = effect != Effect::Reads;
  bool isContended = writes ? othersCalled_[node] : othersWrote_[node];
  othersCalled_.set().reset(node);
  if (writes) othersWrote_.set();
  othersWrote_.reset(node);
  return isContended;
}

void CallPolicy::noteLocalCall(Delegable method, NetworkWaits waits, bool isHostedByMaster) {
  hasWritten_ |= method.effect != Effect::Reads;
  if (delegates_ || !hasWritten_) return;
  // A call that loads classes makes many, which says nothing about the next.
  waits.forMaster = isHostedByMaster ? std::min(waits.forMaster, 1U) : 0;
  if (evidence_ <= 0) {
    calls_ = 0;
    waits_ = {};
  }
  calls_++;
  waits_.forData += waits.forData;
  waits_.forMaster += waits.forMaster;
  auto counted = static_cast<int>(std::min(waits.total(), kMostWaitsPerCall));
  evidence_ = std::max(evidence_ + counted * weightOfWait(method.family) - 1, -kLargestCredit);
  if (evidence_ < threshold_) return;
  delegates_ = true;
  needsMaster_ = waits_.forMaster >= calls_;
  evidence_ = 0;
}

void CallPolicy::noteDelegatedCall(Delegable method, const CallReport& report) {
  if (!delegates_) return;
  if (isTrialDue(method, report)) {
    delegates_ = false;
    evidence_ = -kCreditOfTrial;
    return;
  }
  bool isWorthIt = report.wasContended || needsMaster_;
  if (releasesTogether(method.family)) {
    evidence_ = isWorthIt ? 0 : evidence_ + 1;
  } else if (report.hasLostRace) {
    // A loop that reads and then compares leaves a whole round trip between the two, and might never win.
    evidence_ += kEvidenceToStop / 4;
  } else if (report.cpuNanos > kLongCallNanos && !needsMaster_) {
    evidence_ += static_cast<int>(std::min<int64_t>(report.cpuNanos / kNanosPerEvidence, kEvidenceToStop / 4));
  } else {
    bool waitsAsMuch = report.waits > 0 && report.waits >= waits_.total() / calls_;
    evidence_ = isWorthIt && !waitsAsMuch ? std::max(evidence_ - kCallsPerMove, 0) : evidence_ + 1;
  }
  if (evidence_ < kEvidenceToStop * static_cast<int>(members_)) return;
  delegates_ = false;
  evidence_ = 0;
  threshold_ = std::min(threshold_ * 2, kHighestThreshold);
}

bool CallPolicy::isTrialDue(Delegable method, const CallReport& report) {
  if (releasesTogether(method.family)) return false;
  callsTowardsTrial_ += report.isHurried ? kWeightOfHurriedCall : 1;
  if (callsTowardsTrial_ < nextTrial_) return false;
  nextTrial_ *= kTrialBackOff;
  return true;
}

// A wrong guess holds threads up until their bundle's deadline, so each makes the next guess wait longer.
void CallPolicy::noteRound(size_t members, bool wasSplit) {
  if (wasSplit || members < members_) {
    members_ = 1;
    roundsApart_ = nextRoundsApart_;
    nextRoundsApart_ = std::min(nextRoundsApart_ * 4, kMostRoundsApart);
  } else if (roundsApart_ > 0) {
    roundsApart_--;
  } else {
    members_ = members;
  }
}

}  // namespace ferry::dsm
