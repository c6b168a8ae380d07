#include "dsm/transport/idle_spinner.h"

#include <pthread.h>
#include <sched.h>

#include <ctime>
#include <ratio>

namespace ferry::dsm {
namespace {

// After a longer pause, waking the core costs too little to matter.
constexpr int64_t kSpinNanos = 3'000'000;

}  // namespace

void IdleSpinner::run() {
  sched_param none{};
  clockid_t clock = 0;
  if (sched_setscheduler(0, SCHED_IDLE, &none) != 0 || pthread_getcpuclockid(pthread_self(), &clock) != 0) return;
  cpuClock_ = clock;
  while (true) {
    hasFrames_.take(vm::kForever);
    // It does not pause, since a hypervisor takes that for a wait on a lock, and gives the core away.
    while (vm::monotonicNanos() - lastFrameNanos_.load(std::memory_order_relaxed) < kSpinNanos) sched_yield();
  }
}

// A heartbeat comes alone, and wakes nothing.
void IdleSpinner::noteFrame() {
  int64_t now = vm::monotonicNanos();
  if (now - lastFrameNanos_.exchange(now, std::memory_order_relaxed) < kSpinNanos) hasFrames_.give();
}

int64_t IdleSpinner::cpuNanos() {
  timespec time{};
  if (cpuClock_ != 0) clock_gettime(cpuClock_, &time);
  return time.tv_sec * std::nano::den + time.tv_nsec;
}

}  // namespace ferry::dsm
