// Keeps a core awake while frames follow each other closely. A core that has halted takes tens of microseconds to wake,
// and under a hypervisor may have lost its caches, which a program with a barrier would pay at every step.
//
// The spinning thread has the kernel's idle policy, so it runs only when no other wants the core, and gives way at
// once.
#pragma once

#include <atomic>

#include "vm/support/futex.h"

namespace ferry::dsm {

class IdleSpinner {
 public:
  // The body of its thread. It returns at once if the system refuses the idle policy.
  void run();
  // From any thread.
  void noteFrame();
  // What the spinning has used so far, which is no work.
  static int64_t cpuNanos();

 private:
  static inline std::atomic<int> cpuClock_ = 0;  // Zero until the thread runs.

  std::atomic<int64_t> lastFrameNanos_ = 0;
  vm::Permit hasFrames_;
};

}  // namespace ferry::dsm
