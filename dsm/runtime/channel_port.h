// Where the VM's threads and frames meet this node's Exchange: its lock, its way to the network, and waiting for it.
//
// Invariant: only a running thread takes the lock, and nothing polls under it. The shared heap's lock comes after it.
#pragma once

#include "dsm/channels/exchange.h"
#include "dsm/heap/shared_heap.h"

namespace ferry::dsm {

class ChannelPort {
 public:
  // What one thread waits for. It is raised under the lock.
  struct Signal {
    ThreadId thread = 0;  // Zero for one that is still starting.
    std::atomic<bool> isRaised = false;
    bool cameByFrame = false;
  };

  enum class Interrupts : bool { Ignored, Heeded };

  ChannelPort(const vm::Cluster& cluster, const channels::Config& config, channels::Host& host, SharedHeap& heap,
              Mesh& mesh, std::chrono::microseconds spin);

  // Calls `event(exchange)` under the lock, and then sends what that has to say. May collect.
  template <typename Function>
  void step(vm::Thread& thread, Function event) {
    std::unique_lock lock(mutex_);
    event(exchange_);
    if (!exchange_.addressees().empty()) sendBatches(thread, lock);
  }

  // For a parcel of ParcelKind::Channels.
  void receive(vm::Thread& thread, NodeId from, const vm::Parcel& parcel);

  SharedHeap& heap() { return heap_; }

  void raise(Signal& signal);
  // False if the deadline or an interrupt came first. May collect.
  bool await(vm::Thread& thread, Signal& signal, int64_t deadlineNanos = vm::kForever,
             Interrupts interrupts = Interrupts::Ignored);
  // Has the thread look at its interrupt status, if it is waiting here.
  void wake(ThreadId thread) { mesh_.wake(wakeupOf(thread)); }

 private:
  // How the frames of Data to one peer have followed each other.
  struct Pace {
    int64_t lastNanos = 0;
    unsigned quickFrames = 0;
  };

  bool isStreaming(NodeId to);
  void sendBatches(vm::Thread& thread, std::unique_lock<std::mutex>& lock);
  // Not those of Waits, which must never be woken in vain.
  Wakeup& wakeupOf(ThreadId thread) const { return pointerAt<Wakeup>(wakeups_.begin())[thread]; }

  SharedHeap& heap_;
  Mesh& mesh_;
  const std::chrono::microseconds spin_;
  Reservation wakeups_{vm::Thread::kMaxThreads * sizeof(Wakeup)};

  std::mutex mutex_;
  channels::Exchange exchange_;
  bool isReceiving_ = false;
  std::vector<Pace> paces_;
  // Kept for their memory. Frames come one at a time, so the last needs no lock.
  vm::Parcel parcel_;
  channels::Batch leaving_;
  channels::Batch arriving_;
};

}  // namespace ferry::dsm
