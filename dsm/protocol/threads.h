// Finding a thread, to start or wake it. Signals go by way of the directory of its Thread object, which sees the
// start. A thread that it has not seen start runs on the exporter, if at all. A node that a thread has left
// passes its signals on to the node that it went to.
//
// Invariant: no signal is lost. One that reaches the directory before the start is repeated behind it. A node hears
// that a thread arrives before another hears that it has left, so the forwarding addresses lead to it, and form no
// cycle.
#pragma once

#include <map>

#include "dsm/protocol/context.h"

namespace ferry::dsm {

class Threads {
 public:
  explicit Threads(Context& context) : context_(context) {}

  void on(const SignalRequest& request);
  void on(NodeId from, const SignalForward& forward);

  void arrive(UnitId thread) { forwardingAddresses_.erase(thread); }
  void leave(UnitId thread, NodeId destination) { forwardingAddresses_[thread] = destination; }

  template <typename Predicate>
  void forget(Predicate isDead) {
    places_.eraseIf([&](const Place& place) { return isDead(place.unit); });
    std::erase_if(forwardingAddresses_, [&](const auto& entry) { return isDead(entry.first); });
  }

  size_t size() const { return places_.size(); }
  size_t bytes() const { return places_.bytes(); }

 private:
  struct Place {
    UnitId unit;
    NodeId node;
    bool wasUnparked = false;
    bool wasInterrupted = false;
  };

  Context& context_;
  UnitTable<Place> places_;
  std::map<UnitId, NodeId> forwardingAddresses_;
};

}  // namespace ferry::dsm
