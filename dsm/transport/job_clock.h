// The time of a job: node 0's monotonic clock, as well as this node can tell it. It is what System.nanoTime gives.
//
// Invariant: it never goes back, and never reads less than a stamp that it has observed. Every frame bears its sender's
// time, so of two readings on any nodes, the one that happens before the other is not the greater (Lamport's rule).
//
// A worker on another machine errs on the late side. A stamp is late by its journey, and between stamps the worker
// counts a little slower than its own oscillator. Round trips to node 0 show if that is still too fast.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "vm/support/futex.h"

namespace ferry::dsm {

class JobClock {
 public:
  enum class Kind : uint8_t {
    Shared,    // All nodes read one machine's clock, and there is nothing to do.
    Leader,    // Node 0 otherwise.
    Follower,  // A worker otherwise.
  };
  using Source = int64_t (*)();

  explicit JobClock(Kind kind, Source localNanos = vm::monotonicNanos);

  Kind kind() const { return kind_; }
  int64_t now() const;

  // For a frame that is leaving, and from one that has come.
  int64_t stamp() const { return kind_ == Kind::Shared ? 0 : now(); }
  void observe(int64_t stamp);

  // A follower has asked for the leader's local clock, and has just got the answer.
  struct RoundTrip {
    int64_t sentLocalNanos = 0;
    int64_t sentJobNanos = 0;
    int64_t leaderNanos = 0;
  };
  static constexpr int64_t kRoundTripIntervalNanos = 200'000'000;
  // Returns how fast the job's time passes from now on, as a share of local time.
  double adjust(const RoundTrip& trip);

  // Two healthy oscillators differ by less than 200 parts in a million.
  static constexpr double kUsualRate = 1 - 200e-6;

 private:
  struct Sample {
    int64_t sentLocalNanos;
    int64_t leaderNanos;
    int64_t receivedLocalNanos;
  };

  int64_t timeAt(int64_t localNanos) const;
  void restart(int64_t leastNanos, double rate);
  double estimateRate() const;

  const Kind kind_;
  const Source localNanos_;
  std::mutex changing_;

  // The leader's. It stands still at this time if a follower has got ahead after all.
  std::atomic<int64_t> latestStamp_ = 0;

  // A follower's time is a straight line through a point. Readers take no lock: the version is odd while the line
  // changes, and they try again if it has changed under them (a sequence lock).
  std::atomic<uint32_t> version_ = 0;
  std::atomic<int64_t> originLocalNanos_;
  std::atomic<int64_t> originNanos_ = 0;
  std::atomic<double> rate_ = kUsualRate;
  std::deque<Sample> samples_;
};

}  // namespace ferry::dsm
