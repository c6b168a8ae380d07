// A leader and a follower on simulated oscillators, with seeded delays between them.
#include "dsm/transport/job_clock.h"

#include <doctest/doctest.h>

#include <random>
#include <utility>

#include "vm/support/machine_differences.h"

namespace ferry::dsm {
namespace {

constexpr int64_t kMillisecond = 1'000'000;
constexpr int64_t kSecond = 1000 * kMillisecond;

int64_t trueNanos = 0;
double followerSpeed = 1;

int64_t leaderNanos() { return 500 * kSecond + trueNanos; }
int64_t followerNanos() {
  return 9000 * kSecond + static_cast<int64_t>(static_cast<double>(trueNanos) * followerSpeed);
}

class Simulation {
 public:
  explicit Simulation(int64_t longestDelayNanos) : delays_(20'000, longestDelayNanos) { send(leader_, follower_); }

  // Returns the furthest that the follower was ahead of the leader's own clock.
  int64_t run(int64_t nanos) {
    greatestLead_ = INT64_MIN;
    for (int64_t end = trueNanos + nanos; trueNanos < end;) {
      JobClock::RoundTrip trip{followerNanos(), follower_.now()};
      send(follower_, leader_);
      trip.leaderNanos = leaderNanos();
      send(leader_, follower_);
      rate = follower_.adjust(trip);
      for (int step = 0; step < 10; step++) pass(JobClock::kRoundTripIntervalNanos / 10);
    }
    return greatestLead_;
  }

  int64_t lag() const { return leaderNanos() - follower_.now(); }

  double rate = 0;
  unsigned stepsBack = 0;
  unsigned earlyArrivals = 0;

 private:
  void pass(int64_t nanos) {
    trueNanos += nanos;
    stepsBack += follower_.now() < std::exchange(lastOfFollower_, follower_.now());
    stepsBack += leader_.now() < std::exchange(lastOfLeader_, leader_.now());
    greatestLead_ = std::max(greatestLead_, -lag());
  }

  void send(const JobClock& from, JobClock& to) {
    int64_t stamp = from.stamp();
    trueNanos += delays_(random_);
    to.observe(stamp);
    earlyArrivals += to.now() < stamp;
    pass(0);
  }

  JobClock leader_{JobClock::Kind::Leader, leaderNanos};
  JobClock follower_{JobClock::Kind::Follower, followerNanos};
  std::mt19937_64 random_{1};
  std::uniform_int_distribution<int64_t> delays_;
  int64_t lastOfLeader_ = 0;
  int64_t lastOfFollower_ = 0;
  int64_t greatestLead_ = 0;
};

TEST_CASE("a follower with a healthy oscillator is never ahead, and takes no delay for drift") {
  for (double speed : {0.9999, 1.0, 1.0001}) {
    for (int64_t longestDelay : {kMillisecond / 10, 300 * kMillisecond}) {
      CAPTURE(speed);
      followerSpeed = speed;
      Simulation simulation(longestDelay);
      CHECK(simulation.run(3600 * kSecond) <= 0);
      CHECK(simulation.lag() < longestDelay + kMillisecond);
      CHECK(simulation.rate == JobClock::kUsualRate);
      CHECK(simulation.stepsBack + simulation.earlyArrivals == 0);
    }
  }
}

TEST_CASE("a follower whose oscillator is far off falls in behind the leader, and order holds meanwhile") {
  for (double speed : {0.9, 1.001, 1.1, 2.0}) {
    CAPTURE(speed);
    followerSpeed = speed;
    Simulation simulation(kMillisecond / 10);
    simulation.run(3 * kSecond);
    CHECK(simulation.run(600 * kSecond) <= 0);
    CHECK(simulation.lag() < 25 * kMillisecond);
    CHECK(simulation.rate * speed <= 1);
    CHECK(simulation.stepsBack + simulation.earlyArrivals == 0);
  }
}

TEST_CASE("a wait lasts as long as the job's time takes to pass") {
  int64_t before = vm::monotonicNanos();
  vm::nanoTimeRate = 0.5;
  CHECK(vm::deadlineAfter(1000 * kSecond) - before >= 2000 * kSecond);
  CHECK(vm::deadlineAfter(vm::kForever / 2 + 1) == vm::kForever);
  vm::nanoTimeRate = 1;
}

}  // namespace
}  // namespace ferry::dsm
