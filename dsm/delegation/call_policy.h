// Chooses, for one object on one node, between moving the data and moving the call. It affects only speed.
//
// A delegated call always costs a round trip. Moving the data costs several, but then serves any number of calls. So a
// node starts to delegate when its calls keep waiting for the network, and stops when the object's host keeps reporting
// that no other node has come between its calls. It is twice as slow to start again each time.
//
// Contention does not say how many calls one move would serve: a producer and a consumer take turns for as long as they
// delegate, but may work in bursts of hundreds if they do not. So a node also tries moving the data, ever more rarely.
#pragma once

#include <bitset>

#include "dsm/delegation/delegable_methods.h"
#include "dsm/protocol/ids.h"

namespace ferry::dsm {

// What a thread has waited for.
struct NetworkWaits {
  uint32_t forData = 0;    // Faults and tokens.
  uint32_t forMaster = 0;  // Calls of natives and the like.

  uint32_t total() const { return forData + forMaster; }
  NetworkWaits since(const NetworkWaits& earlier) const {
    return {forData - earlier.forData, forMaster - earlier.forMaster};
  }
};

// What the host, and in the last two fields the caller, have seen of a delegated call.
struct CallReport {
  bool wasContended = false;
  uint32_t waits = 0;
  int64_t cpuNanos = 0;
  bool isHurried = false;    // The caller made it as soon as its last one had returned.
  bool hasLostRace = false;  // For Effect::Compares.
};

// At the host: do the nodes' calls come between each other?
class Contention {
 public:
  // True if, since this node's last call, another node has made one that conflicts with this one.
  bool noteCall(NodeId node, Effect effect);

 private:
  // For each node: what the others have done since its last call.
  std::bitset<kMaxNodes> othersCalled_;
  std::bitset<kMaxNodes> othersWrote_;
};

// At any other node.
class CallPolicy {
 public:
  bool delegates() const { return delegates_; }
  void noteLocalCall(Delegable method, NetworkWaits waits, bool isHostedByMaster);
  void noteDelegatedCall(Delegable method, const CallReport& report);

  // How many calls of Effect::Meets should go to the host together.
  size_t expectedMembers() const { return members_; }
  // That many had been made when the first of them returned. `wasSplit` if calls that left together returned apart.
  void noteRound(size_t members, bool wasSplit);

 private:
  static constexpr int kFirstThreshold = 16;
  static constexpr uint64_t kFirstTrial = 8192;

  bool isTrialDue(Delegable method, const CallReport& report);

  bool delegates_ = false;
  bool hasWritten_ = false;
  bool needsMaster_ = false;  // Then even a node that is alone would pay a round trip for each call.
  int evidence_ = 0;          // For the other choice.
  int threshold_ = kFirstThreshold;
  uint64_t callsTowardsTrial_ = 0;
  uint64_t nextTrial_ = kFirstTrial;
  // Of the local calls that gave the evidence.
  uint32_t calls_ = 0;
  NetworkWaits waits_;

  size_t members_ = 1;
  uint32_t roundsApart_ = 0;
  uint32_t nextRoundsApart_ = 1;
};

}  // namespace ferry::dsm
