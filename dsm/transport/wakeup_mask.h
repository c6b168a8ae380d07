// Lets one thread sleep on a PollSet, and another mask its wake-ups for a while, as a driver masks interrupts while it
// polls. A thread that spins on the sockets needs this: the sleeper would otherwise be woken first, and take its core
// and its data.
//
// Data that arrives meanwhile, and is still unread, wakes the sleeper once the mask is lifted.
#pragma once

#include <sys/timerfd.h>

#include <mutex>

#include "dsm/transport/poll_set.h"
#include "vm/support/futex.h"

namespace ferry::dsm {

class WakeupMask {
 public:
  explicit WakeupMask(PollSet& set) : set_(set) {
    control(EPOLL_CTL_ADD, set_.epoll_, EPOLLIN);
    control(EPOLL_CTL_ADD, timer_, EPOLLIN | EPOLLET);
  }

  void beginPolling(int64_t nowNanos) {
    std::scoped_lock lock(mutex_);
    briefAbsences_ = nowNanos - leftNanos_ < kBriefNanos ? briefAbsences_ + 1 : 0;
    isPolling_ = true;
    if (!std::exchange(isMasked_, true)) control(EPOLL_CTL_MOD, set_.epoll_, 0);
  }

  // Lifting the mask is a system call, which takes a tenth of a round trip. So a thread that has kept coming back at
  // once may leave it to a timer. The risk is that it stays away this time, and frames wait for the timer.
  void endPolling(bool mayLinger, int64_t nowNanos) {
    std::scoped_lock lock(mutex_);
    isPolling_ = false;
    leftNanos_ = nowNanos;
    if (!mayLinger || briefAbsences_ < kBriefAbsencesBeforeLingering) return unmask();
    if (!std::exchange(isLingering_, true)) setTimer(kLingerNanos);
  }

  void wait() {
    epoll_event event{};
    epoll_wait(epoll_.get(), &event, 1, -1);
    if (event.data.fd == timer_.get()) checkPoller();
    set_.wait(0);
  }

 private:
  static constexpr int64_t kBriefNanos = 50'000;
  static constexpr unsigned kBriefAbsencesBeforeLingering = 32;
  static constexpr int64_t kLingerNanos = 500'000;

  void checkPoller() {
    std::scoped_lock lock(mutex_);
    if (!isLingering_) return;
    if (isPolling_ || vm::monotonicNanos() - leftNanos_ < kBriefNanos) {
      setTimer(kLingerNanos);
    } else {
      unmask();
    }
  }

  // A timer that is still running finds nothing to do.
  void unmask() {
    isLingering_ = false;
    if (std::exchange(isMasked_, false)) control(EPOLL_CTL_MOD, set_.epoll_, EPOLLIN);
  }

  void setTimer(int64_t nanos) {
    itimerspec once{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_nsec = nanos}};
    requireSuccess(timerfd_settime(timer_.get(), 0, &once, nullptr));
  }

  void control(int operation, const os::FileDescriptor& descriptor, uint32_t events) {
    epoll_event event{.events = events, .data = {.fd = descriptor.get()}};
    requireSuccess(epoll_ctl(epoll_.get(), operation, descriptor.get(), &event));
  }

  PollSet& set_;
  os::FileDescriptor epoll_{epoll_create1(EPOLL_CLOEXEC)};
  os::FileDescriptor timer_{timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
  std::mutex mutex_;
  bool isMasked_ = false;
  bool isPolling_ = false;
  bool isLingering_ = false;
  int64_t leftNanos_ = 0;
  unsigned briefAbsences_ = 0;
};

}  // namespace ferry::dsm
