// A shared monitor is a local monitor on each node, and one token. A thread takes the local monitor first, and then
// waits for the token if that is away. The token stays where it was last used, and the wait set travels with it.
//
// Invariant: the token leaves only while no thread is inside, so at most one thread in the cluster ever is.
#pragma once

#include "dsm/protocol/propagation.h"

namespace ferry::dsm {

class Tokens {
 public:
  Tokens(Context& context, Propagation& propagation) : context_(context), propagation_(propagation) {}

  void acquire(ThreadId thread, UnitId object);
  void offer(UnitId object, bool isContendedHere);

  void on(NodeId from, const TokenForward& forward);
  void on(const Token& token);

  // The objects whose token another node is to get from this one.
  std::vector<UnitId> unitsInDemand() const;
  bool isIdle() const { return acquirers_.empty() && successors_.empty(); }

 private:
  struct Successor {
    NodeId node;
    unsigned localHandOffs = 0;
  };

  void recall(UnitId object);
  void handOver(UnitId object);

  Context& context_;
  Propagation& propagation_;
  // There is at most one of each: the local monitor admits one thread, and the directory names one next node.
  std::map<UnitId, ThreadId> acquirers_;
  std::map<UnitId, Successor> successors_;
};

}  // namespace ferry::dsm
