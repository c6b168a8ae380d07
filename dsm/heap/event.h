// Holds the shared heap's lock for one event, and then does what the Node's callbacks had to leave for later.
#pragma once

#include "dsm/heap/shared_heap.h"

namespace ferry::dsm {

class SharedHeap::Event {
 public:
  // A thread that is about to call `attend` itself spares the other a wake-up.
  enum class Attendant : bool { Other, Caller };

  explicit Event(SharedHeap& heap, Attendant attendant = Attendant::Other)
      : heap_(heap), attendant_(attendant), lock_(heap.mutex_) {}

  ~Event() {
    heap_.collectIfDue();
    lock_.unlock();
    if (attendant_ == Attendant::Other && heap_.isHandshakeDue_) heap_.listener_.needsAttention();
  }

  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  Node* operator->() const { return &heap_.node_; }

 private:
  SharedHeap& heap_;
  Attendant attendant_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace ferry::dsm
