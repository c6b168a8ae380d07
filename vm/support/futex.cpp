#include "vm/support/futex.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>

#include "vm/support/machine_differences.h"

namespace ferry::vm {

int64_t monotonicNanos() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int64_t deadlineAfter(int64_t nanos) {
  if (double rate = nanoTimeRate; rate != 1 && nanos > 0) {
    double stretched = static_cast<double>(nanos) / rate;
    if (stretched >= static_cast<double>(kForever)) return kForever;
    nanos = static_cast<int64_t>(stretched);
  }
  int64_t deadline = 0;
  return __builtin_add_overflow(monotonicNanos(), nanos, &deadline) ? kForever : deadline;
}

void futexWait(std::atomic<uint32_t>& word, uint32_t expected, int64_t deadlineNanos) {
  constexpr int64_t kNanosPerSecond = 1'000'000'000;
  timespec deadline{.tv_sec = deadlineNanos / kNanosPerSecond, .tv_nsec = deadlineNanos % kNanosPerSecond};
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadlineNanos == kForever ? nullptr : &deadline,
          nullptr, FUTEX_BITSET_MATCH_ANY);
}

void futexWake(std::atomic<uint32_t>& word, int threads) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, threads); }

void Permit::take(int64_t deadlineNanos) {
  uint32_t absent = kAbsent;
  if (state_.compare_exchange_strong(absent, kAwaited)) futexWait(state_, kAwaited, deadlineNanos);
  state_.store(kAbsent);
}

}  // namespace ferry::vm
