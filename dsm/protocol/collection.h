// The cluster-wide collection, which frees shared garbage, cycles included. The master leads it through six phases:
//
//     Drain    every node stops its threads, and the messages under way come to an end
//     Mark     every node traces from its roots, and passes on the shared units that it reaches
//     Judge    every node clears the weak references to what is unmarked, and notes what is to be finalized
//     Revive   only now, so that objects which reach each other are finalized together: marking goes on from those
//     Sweep    every node forgets the units that it has not marked
//     Resume   only now, so that no node sweeps what another has just made
//
// Drain, Mark and Revive end when no message is in flight, which the master finds by Mattern's four-counter method: it
// sums what all nodes have sent and received, until two waves in a row give one and the same number throughout.
//
// Invariant after Mark and Revive: a unit that is marked anywhere is marked at its directory, exporter, owner and token
// holder, and wherever it has a draft. A node traces through its own valid copies too, since a thread may yet load any
// reference that they hold.
//
// The members of a group are marked one by one, and their marks go wherever the group's would.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "dsm/protocol/faults.h"
#include "dsm/protocol/tokens.h"

namespace ferry::dsm {

class Collection {
 public:
  // `forget` is told which units have died.
  using Forget = std::function<void(const std::function<bool(UnitId)>& isDead)>;
  Collection(Context& context, Replicas& replicas, Faults& faults, Drafts& drafts, const Tokens& tokens, Forget forget)
      : context_(context),
        replicas_(replicas),
        faults_(faults),
        drafts_(drafts),
        tokens_(tokens),
        forget_(std::move(forget)) {}

  void threadsStopped() { isStopping_ = false; }
  // A node answers a probe only when nothing but a message can make it send again.
  void answerProbeIfQuiet();

  void on(const CollectRequest& request);
  void on(NodeId from, const Probe& probe);
  void on(NodeId from, const ProbeReply& reply);
  void on(NodeId from, const Marks& marks);

  bool isRunning() const { return phase_ != Phase::Resume; }
  bool clearsSoftReferences() const { return clearsSoftReferences_; }

 private:
  // The master's view.
  struct Wave {
    Phase phase = Phase::Resume;
    std::vector<NodeId> awaited = {};
    uint64_t sent = 0;
    uint64_t received = 0;
    std::optional<uint64_t> receivedBefore;  // In the previous wave of this phase.
  };

  void startWave(Phase phase, std::optional<uint64_t> receivedBefore);
  void enter(Phase phase);
  void mark(NodeId from, const std::vector<UnitId>& told, const std::vector<UnitId>& reached);
  void markFromRoots();
  void watchDrafts();
  void watchLockedMembers();
  // The other nodes that must hear of a mark.
  std::vector<NodeId> keepersOf(UnitId unit, NodeId informant) const;
  bool isMarked(UnitId id) const;
  void sweep();

  Context& context_;
  Replicas& replicas_;
  Faults& faults_;
  Drafts& drafts_;
  const Tokens& tokens_;
  Forget forget_;
  Wave wave_;
  bool isAskedToClearSoft_ = false;  // The master's.
  bool clearsSoftReferences_ = false;
  Phase phase_ = Phase::Resume;
  bool isStopping_ = false;
  bool owesReply_ = false;
  std::unordered_set<uint64_t> marked_;
  std::unordered_map<uint64_t, MemberSet> markedMembers_;  // By group.
  std::multimap<UnitId, NodeId> watchers_;                 // At the directory.
  bool watchesLockedMembers_ = false;
};

}  // namespace ferry::dsm
