// A way to sleep on a PollSet that another thread can make deaf for a while. One that polls the same sockets without
// sleeping needs this: it is not the first in line for a wake-up, and the sleeper would take its core and its data.
//
// What comes meanwhile, and is still there, wakes the sleeper once it can hear again.
#pragma once

#include <sys/timerfd.h>

#include <mutex>

#include "dsm/transport/poll_set.h"
#include "vm/support/futex.h"

namespace ferry::dsm {

class Muffler {
 public:
  explicit Muffler(PollSet& set) : set_(set) {
    control(EPOLL_CTL_ADD, set_.epoll_, EPOLLIN);
    control(EPOLL_CTL_ADD, timer_, EPOLLIN | EPOLLET);
  }

  void beginPolling(int64_t nowNanos) {
    std::scoped_lock lock(mutex_);
    briefAbsences_ = nowNanos - leftNanos_ < kBriefNanos ? briefAbsences_ + 1 : 0;
    isPolling_ = true;
    if (!std::exchange(isMuffled_, true)) control(EPOLL_CTL_MOD, set_.epoll_, 0);
  }

  // Giving the sleeper its hearing back takes a tenth of a round trip. So a thread that has kept coming back at once
  // may leave that to a timer, at the risk that frames wait for it this one time.
  void endPolling(bool mayLinger, int64_t nowNanos) {
    std::scoped_lock lock(mutex_);
    isPolling_ = false;
    leftNanos_ = nowNanos;
    if (!mayLinger || briefAbsences_ < kBriefAbsencesBeforeLingering) return unmuffle();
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
      unmuffle();
    }
  }

  // A timer that is still running finds nothing to do.
  void unmuffle() {
    isLingering_ = false;
    if (std::exchange(isMuffled_, false)) control(EPOLL_CTL_MOD, set_.epoll_, EPOLLIN);
  }

  void setTimer(int64_t nanos) {
    itimerspec once{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_nsec = nanos}};
    requireSuccess(timerfd_settime(timer_.get(), 0, &once, nullptr));
  }

  void control(int operation, const Descriptor& descriptor, uint32_t events) {
    epoll_event event{.events = events, .data = {.fd = descriptor.get()}};
    requireSuccess(epoll_ctl(epoll_.get(), operation, descriptor.get(), &event));
  }

  PollSet& set_;
  Descriptor epoll_{epoll_create1(EPOLL_CLOEXEC)};
  Descriptor timer_{timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
  std::mutex mutex_;
  bool isMuffled_ = false;
  bool isPolling_ = false;
  bool isLingering_ = false;
  int64_t leftNanos_ = 0;
  unsigned briefAbsences_ = 0;
};

}  // namespace ferry::dsm
