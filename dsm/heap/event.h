// Holds the shared heap's lock for one event, and then does what the Node's callbacks had to leave for later.
#pragma once

#include "dsm/heap/shared_heap.h"

namespace ferry::dsm {

class SharedHeap::Event {
 public:
  // Who does that. A thread that is about to call `attend` itself spares the frame dispatcher a wake-up.
  enum class FollowUp : bool { ByDispatcher, ByCaller };

  explicit Event(SharedHeap& heap, FollowUp followUp = FollowUp::ByDispatcher)
      : heap_(heap), followUp_(followUp), lock_(heap.mutex_) {
    heap.objects_.beginEvent();
  }

  ~Event() {
    heap_.collectIfDue();
    lock_.unlock();
    if (followUp_ == FollowUp::ByDispatcher && heap_.isHandshakeDue_) heap_.listener_.needsAttention();
  }

  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  Node* operator->() const { return &heap_.node_; }

 private:
  SharedHeap& heap_;
  FollowUp followUp_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace ferry::dsm
