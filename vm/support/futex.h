// Sleeping on a word of memory, with a time-out (which std::atomic::wait lacks).
#pragma once

#include <atomic>
#include <cstdint>

namespace ferry::vm {

constexpr int64_t kForever = INT64_MAX;

// The clock of System.nanoTime and of every deadline.
int64_t monotonicNanos();
// Saturates at kForever.
int64_t deadlineAfter(int64_t nanos);

// Sleeps while `word` holds `expected`. May return early.
void futexWait(std::atomic<uint32_t>& word, uint32_t expected, int64_t deadlineNanos = kForever);
void futexWake(std::atomic<uint32_t>& word, int threads);

// A single permit, for which one thread at a time may wait.
class Permit {
 public:
  void give() {
    if (state_.exchange(kAvailable) == kAwaited) futexWake(state_, 1);
  }
  bool tryTake() { return state_.exchange(kAbsent) == kAvailable; }
  // Returns with the permit used up, at the deadline, or early.
  void take(int64_t deadlineNanos);

 private:
  enum : uint32_t { kAbsent, kAvailable, kAwaited };
  std::atomic<uint32_t> state_ = kAbsent;
};

}  // namespace ferry::vm
