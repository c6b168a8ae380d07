// A simulated thread's move, in the steps of ThreadMover. A coroutine cannot be lifted, so the rest of the thread's
// work is given as code of its own.
#include "tests/unit/dsm/simulator/simulator.h"

namespace ferry::dsm::sim {

// Each post of a move is told apart by its sender and its step.
void Thread::post(NodeId to, MoveStep step) {
  vm_.event([&](Node& node) { node.post(to, {static_cast<uint8_t>(id_), static_cast<uint8_t>(step)}); });
}

Task<> Thread::awaitPost(const Thread& sender, MoveStep step) {
  Bytes payload{static_cast<uint8_t>(sender.id_), static_cast<uint8_t>(step)};
  while (std::ranges::find(vm_.delivered, payload) == vm_.delivered.end()) co_await sleep(kLatency);
}

Task<> Thread::moveTo(NodeId place, Code rest) {
  Ref self = object_;
  references_.push_back(self);
  simulator_.spawn(place, [this, self, rest](Thread& proxy) { return proxy.takeOver(*this, self, rest); });
  Thread& proxy = simulator_.threads.back();
  post(place, MoveStep::Prepare);
  co_await awaitPost(proxy, MoveStep::Prepared);
  vm_.event([&](Node& node) { node.threadLeaves(simulator_.object(self).id, place); });
  object_ = 0;
  handover_ = {clock_, hasPermit_, isInterrupted_};
  post(place, MoveStep::Handover);
  isInterrupted_ = false;
  co_await join(self);  // A proxy lasts as long as its thread.
}

Task<> Thread::takeOver(Thread& former, Ref self, Code rest) {
  co_await awaitPost(former, MoveStep::Prepare);
  vm_.replica(self);
  object_ = self;
  vm_.event([&](Node& node) { node.threadArrives(simulator_.object(self).id); });
  post(former.vm_.id, MoveStep::Prepared);
  co_await awaitPost(former, MoveStep::Handover);
  clock_.join(former.handover_.clock);
  hasPermit_ |= former.handover_.hasPermit;
  isInterrupted_ |= former.handover_.isInterrupted;
  acquire();
  co_await rest(*this);
}

}  // namespace ferry::dsm::sim
