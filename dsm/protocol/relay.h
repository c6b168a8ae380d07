// Passes on copies of units that another node owns. An item that goes through a queue on a third node then reaches its
// consumer without a fault. Only the adaptive protocol does this.
//
// The owner need not know. It logged a notice for any write after the copy left it, and notices go to all nodes. If the
// receiver has that notice already, it drops the copy (R7). It cannot have dropped the notice: this node has not seen
// it, or its own copy would be invalid, and so has not confirmed it.
#pragma once

#include <span>

#include "dsm/protocol/context.h"

namespace ferry::dsm {

class Relay {
 public:
  explicit Relay(Context& context) : context_(context) {}

  // Appends those of the objects, and of the units that they lead to, that the peer is likely to lack.
  void addUnits(NodeId peer, std::span<const UnitId> objects, std::vector<UnitId>& units);
  // Appends the copies of those units that can still be passed on.
  void addCopies(NodeId peer, std::span<const UnitId> units, std::vector<Copy>& copies);

 private:
  Record* findRelayable(NodeId peer, UnitId unit);

  Context& context_;
};

}  // namespace ferry::dsm
