// Decides when a thread that keeps pausing is to ask the other nodes for news:
//
//   while (!flags[other]) Thread.yield();
//
// No lock or volatile field orders the write of the flag, so no notice would come before the next heartbeat. Each
// request is answered by any write, though, and costs a peer that is still computing an interruption. So the longer a
// thread has waited, the less often it asks.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ferry::dsm {

class Polling {
 public:
  // For each pause.
  bool isRequestDue(int64_t nowNanos) {
    if (nowNanos - lastPauseNanos_ > kLongestIntervalNanos) startNanos_ = nextRequestNanos_ = nowNanos;
    lastPauseNanos_ = nowNanos;
    if (nowNanos < nextRequestNanos_) return false;
    int64_t interval = (nowNanos - startNanos_) / kRequestsPerDoubling;
    nextRequestNanos_ = nowNanos + std::clamp(interval, kShortestIntervalNanos, kLongestIntervalNanos);
    return true;
  }

  // The thread has written to a shared object, so its wait is over.
  void noteProgress() { lastPauseNanos_ = kLongAgo; }

 private:
  static constexpr int64_t kShortestIntervalNanos = 20'000;
  static constexpr int64_t kLongestIntervalNanos = 1'000'000;
  static constexpr int64_t kRequestsPerDoubling = 8;
  static constexpr int64_t kLongAgo = INT64_MIN / 2;

  int64_t startNanos_ = 0;
  int64_t lastPauseNanos_ = kLongAgo;
  int64_t nextRequestNanos_ = 0;
};

}  // namespace ferry::dsm
