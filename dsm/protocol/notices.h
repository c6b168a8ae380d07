// Write notices, and the vector clock that says which of them a node has.
//
// Invariant: if this node's clock covers a notice, then the table holds that notice or a newer one for the same unit,
// or else every peer has itself reported a clock that covers it. In that last case nobody needs the notice any more:
// no peer lacks it, and since a connection keeps its order, no older copy is still on its way here.
#pragma once

#include "dsm/protocol/message.h"
#include "dsm/protocol/unit_table.h"

namespace ferry::dsm {

class Notices {
 public:
  Notices(NodeId self, NodeId nodes) : self_(self), clock_(nodes), changedAt_(nodes), peers_(nodes) {}

  void announce(UnitId unit, Version version);

  // Adds the notices that the peer may lack, and this node's clock.
  void stamp(NodeId to, Message& message);
  bool hasNewsFor(NodeId peer) const { return peers_[peer].stampedAt != changes_; }
  // False if the message tells this node of writes of its own that it has not made, or names a version beyond all.
  bool arePlausible(const Message& message) const;
  void learn(NodeId from, const Message& message);

  // Has a newer version been announced?
  bool outdates(UnitId unit, Version version) const;
  // The units that this node has announced since the last call for this peer.
  std::vector<UnitId> takeOwnWrites(NodeId peer);
  // Is there a notice that the peer has not confirmed?
  bool lags(NodeId peer) const;
  // Has it confirmed all that this node has announced?
  bool hasConfirmedOwn(NodeId peer) const { return peers_[peer].confirmed(self_) >= ownSequence(); }
  // Drops the notices that every peer has confirmed.
  void trim();

  Sequence ownSequence() const { return clock_[self_]; }
  size_t size() const { return log_.size() - replacedEntries_; }
  size_t bytes() const { return log_.bytes(); }

 private:
  struct Entry {
    UnitId unit;
    Version version;
    Sequence sequence : kCounterBits;
    uint64_t origin : kNodeBits;
    uint64_t isReplaced : 1;
  };

  struct Peer {
    std::vector<Sequence> clock;  // As it last reported; empty until then.
    uint64_t stampedAt = 0;       // The value of changes_ at the last message to it.
    size_t sentEntries = 0;       // Positions in the log.
    size_t takenEntries = 0;

    Sequence confirmed(NodeId origin) const { return clock.empty() ? 0 : clock[origin]; }
  };

  NodeId nodes() const { return clock_.size(); }
  void add(const Notice& notice);
  void advanceClock(NodeId origin, Sequence sequence);
  // Drops replaced entries, and those that `floor` covers.
  void compact(const std::vector<Sequence>& floor);

  NodeId self_;
  UnitTable<Entry> log_;
  size_t replacedEntries_ = 0;
  std::vector<Sequence> clock_;
  uint64_t changes_ = 0;  // Of the clock.
  std::vector<uint64_t> changedAt_;
  std::vector<Peer> peers_;
};

}  // namespace ferry::dsm
