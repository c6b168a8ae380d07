// Finding a thread, to start or wake it. Signals go by way of the directory of its Thread object, which sees the
// start. A thread that it has not seen start runs on the exporter, if at all.
//
// Invariant: no signal is lost. One that reaches the directory before the start is repeated behind it.
#pragma once

#include "dsm/protocol/context.h"

namespace ferry::dsm {

class Threads {
 public:
  explicit Threads(Context& context) : context_(context) {}

  void on(const SignalRequest& request);

  template <typename Predicate>
  void forget(Predicate isDead) {
    places_.eraseIf([&](const Place& place) { return isDead(place.unit); });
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
};

}  // namespace ferry::dsm
