// When news of a write travels, and whether the data goes with it. This is all that tells the fixed protocols apart.
//
//             invalidate                            update
//     lazy    notices ride on other messages        so does the data, on a token or the answer to a fault
//     eager   a release pushes notices to all       the push brings the data
//
// The adaptive protocol is lazy, and updates a unit for as long as its owner remembers the holders.
//
// Nothing here is needed for safety, which R4 gives: a notice may always come early, and a spare copy may be left out.
#pragma once

#include <set>

#include "dsm/protocol/replicas.h"

namespace ferry::dsm {

class Propagation {
 public:
  Propagation(Context& context, Replicas& replicas) : context_(context), replicas_(replicas) {}

  bool releaseHasWork() const { return context_.config.isEager() && context_.notices.ownSequence() > released_; }
  void release();
  // Continues when every node has acknowledged the releases so far.
  void afterReleases(Continuation then);

  // The units whose data should go with a token or an answer for this peer.
  std::vector<UnitId> lazyUpdatesFor(NodeId peer);
  // Appends what the peer is likely to fault on after `unit`.
  void addReadAhead(NodeId peer, UnitId unit, std::vector<UnitId>& units);
  // Appends the objects, never written since they were shared, that these units lead to and the peer has not had.
  void addNewReferents(NodeId peer, std::vector<UnitId>& units);
  // Sends the message once the units are protected, with their copies.
  void sendWithUpdates(NodeId peer, Body body, const std::vector<UnitId>& units);

  // For a thread that polls a plain field: has every peer report its next write.
  void askForNews();
  bool awaitsNews() const { return !newsAwaitedFrom_.empty(); }
  bool owesNews() const { return !newsOwedTo_.empty(); }
  void sendNews();
  void on(NodeId from, const NewsRequest& request);
  void on(NodeId from, const News& news);

  void keepNoticesBounded();
  void heartbeat();
  void on(const PushAck& ack);

  bool isIdle() const { return missingAcks_ == 0; }

 private:
  enum class Wanted : bool { Any, OnlyNew };

  // Returns whether it was groups that used up the budget.
  bool addSuccessors(NodeId peer, std::deque<UnitId> frontier, Wanted wanted, std::vector<UnitId>& units);
  std::vector<UnitId> updatesFor(NodeId peer);
  void push();
  void finishPush();

  Context& context_;
  Replicas& replicas_;
  // By peer: how many bytes of groups one answer may bring. It grows while the peer goes on asking for more.
  std::vector<size_t> groupBudgets_ = std::vector(context_.config.nodes, context_.config.readAheadBytes);
  std::set<NodeId> newsAwaitedFrom_;
  std::set<NodeId> newsOwedTo_;
  Sequence released_ = 0;
  // One push is under way at a time. The releases that come meanwhile share the next.
  size_t missingAcks_ = 0;
  bool releaseIsDue_ = false;
  std::vector<Continuation> afterThisPush_;
  std::vector<Continuation> afterNextPush_;
};

}  // namespace ferry::dsm
