// How a thread waits for an answer from another node. It waits for one thing at a time, and meanwhile may handle
// frames.
#pragma once

#include "dsm/transport/mesh.h"
#include "vm/threads/thread.h"

namespace ferry::dsm {

class Waits {
 public:
  Waits(Mesh& mesh, std::chrono::microseconds spin) : mesh_(mesh), spin_(spin) {}

  // May collect.
  void await(vm::Thread& thread) {
    vm::BlockedScope blocked(thread);
    mesh_.wait(wakeupOf(thread.id()), spin_);
  }

  // Once for each wait, before or during it.
  void end(ThreadId thread) { mesh_.wake(wakeupOf(thread)); }

 private:
  // They outlive their threads, since a thread may be gone by the time that its waker returns.
  Wakeup& wakeupOf(ThreadId thread) const { return pointerAt<Wakeup>(wakeups_.begin())[thread]; }

  Mesh& mesh_;
  const std::chrono::microseconds spin_;
  Reservation wakeups_{vm::Thread::kMaxThreads * sizeof(Wakeup)};
};

}  // namespace ferry::dsm
