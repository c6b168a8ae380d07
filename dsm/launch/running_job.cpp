#include "dsm/launch/running_job.h"

#include <algorithm>
#include <cstring>
#include <sstream>
#include <thread>

#include "dsm/launch/cores.h"
#include "dsm/launch/signals.h"
#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

// For the workers to go when told. It is longer than an agent gives its own.
constexpr std::chrono::milliseconds kGrace{1500};

// Signals that reach a worker and node 0 within these times of each other count as one signal to the whole job.
constexpr int64_t kNode0MayFollowNanos = 1'000'000'000;
constexpr int64_t kNode0MayPrecedeNanos = 2'000'000'000;

bool areAlike(const std::vector<Member>& members) {
  return std::ranges::all_of(members, [&](const Member& member) {
    return member.host == members[kMaster].host && member.platform == members[kMaster].platform;
  });
}

JobClock::Kind clockKindOf(NodeId self, bool isOnOneMachine) {
  if (isOnOneMachine) return JobClock::Kind::Shared;
  return self == kMaster ? JobClock::Kind::Leader : JobClock::Kind::Follower;
}

// Past stdio, whose lock a stopped thread may hold.
void say(const std::string& message) {
  std::string line = "vm: " + message + "\n";
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, line.data(), line.size());
}

}  // namespace

RunningJob::RunningJob(const LaunchOptions& options, NodeId self, bool spansHosts, Gathering gathering, Workers workers,
                       pid_t launcher)
    : options_(options),
      self_(self),
      launcher_(launcher),
      members_(std::move(gathering.members)),
      isOnOneMachine_(!spansHosts && areAlike(members_)),
      clock_(clockKindOf(self, isOnOneMachine_)),
      mesh_(self, std::move(gathering.links), options.timeout, clock_, *this),
      workers_(std::move(workers)) {
  if (options.pin) {
    divideCores(members_);
    pinTo(members_[self].cores);
  }
  mesh_.start();
}

void RunningJob::finish() {
  FERRY_ASSERT(self_ == kMaster);
  std::unique_lock lock(mutex_);
  if (!std::exchange(isFinished_, true)) dismissWorkers();
  // If this process went first, the reset of its connections could overtake the word.
  departed_.wait_for(lock, kGrace, [this] { return departures_ + 1 == members_.size(); });
  workers_.end(kGrace);
}

void RunningJob::fail(const std::string& message, int exitCode) {
  if (self_ == kMaster) {
    std::lock_guard lock(mutex_);
    abandon(message, exitCode);
  } else {
    tell(kMaster, fmt::format("fail {} {}", exitCode, message));
    std::this_thread::sleep_for(2 * options_.timeout);  // Node 0 ends this process, or is lost.
  }
  say(message);
  _exit(exitCode);
}

void RunningJob::lost(NodeId peer, const std::string& reason) {
  if (self_ == kMaster) {
    std::lock_guard lock(mutex_);
    abandonFor(peer, reason);
    departures_++;
    departed_.notify_all();
  } else if (peer == kMaster) {
    if (self_ == 1 || reason == kChangedOnTheWay) say(fmt::format("{} {}; the job ends", nameOf(peer), reason));
    _exit(1);
  } else {
    tell(kMaster, fmt::format("lost {} {}", peer, reason));
  }
}

void RunningJob::receiveControl(NodeId from, Frame frame) {
  std::istringstream text(std::string(frame.begin(), frame.end()));
  std::string kind;
  int number = 0;
  std::string rest;
  std::getline(text >> kind >> number >> std::ws, rest, '\0');
  if (self_ != kMaster) {
    if (kind == "end") _exit(0);
    return tell(kMaster, fmt::format("fail 1 node {} sent a message that makes no sense", from));
  }
  std::lock_guard lock(mutex_);
  if (kind == "fail") {
    abandon(rest, number);
  } else if (kind == "lost" && number >= 0 && std::cmp_less(number, members_.size())) {
    abandonFor(number, fmt::format("{}, as node {} sees it", rest, from));
  } else if (kind == "signal" && std::ranges::count(kProgramSignals, number) != 0) {
    incidents_.push_back({from, number});
  } else if (kind == "orphaned") {
    incidents_.push_back({from, std::nullopt});
  } else {
    abandon(fmt::format("node {} sent a message that makes no sense", from));
  }
}

void RunningJob::tick() {
  bool isOrphaned = launcher_ != 0 && getppid() != launcher_;
  if (isOrphaned) launcher_ = 0;
  if (self_ != kMaster) {
    for (int number : takeCaughtSignals()) tell(kMaster, fmt::format("signal {}", number));
    if (isOrphaned) tell(kMaster, "orphaned");
    return;
  }
  std::lock_guard lock(mutex_);
  if (std::optional<std::string> ended = workers_.findEnded(options_)) abandon(*ended + "; the job ends");
  if (isOrphaned) incidents_.push_back({self_, std::nullopt});
  while (!incidents_.empty() && vm::monotonicNanos() - incidents_.front().nanos >= kNode0MayFollowNanos) {
    settle(incidents_.front());
    incidents_.pop_front();
  }
}

void RunningJob::settle(const Incident& incident) {
  auto hasProgramGotToo = [&](int number) { return hasProgramGot(number, incident.nanos - kNode0MayPrecedeNanos); };
  if (!incident.signal) {
    // A script that started the node dies of the signal at once. The program ends in its own time.
    if (std::ranges::any_of(kProgramSignals, hasProgramGotToo)) return;
    return abandon(fmt::format("the launcher of {} is gone; the job ends", nameOf(incident.node)));
  }
  int number = *incident.signal;
  if (isFinished_ || hasProgramGotToo(number) || doesProgramIgnore(number)) return;
  say(fmt::format("{} got signal {} ({}); the program gets it now", nameOf(incident.node), number, strsignal(number)));
  sendToProgram(number);
}

void RunningJob::tell(NodeId node, const std::string& text) {
  mesh_.sendControl(node, {reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

std::string RunningJob::nameOf(NodeId node) const {
  return fmt::format("node {} (process {} on {})", node, members_.at(node).process, members_.at(node).host);
}

void RunningJob::dismissWorkers() {
  for (size_t node = 1; node < members_.size(); node++) tell(node, "end");
}

void RunningJob::abandon(const std::string& message, int exitCode) {
  if (isFinished_) return;
  say(message);
  dismissWorkers();
  workers_.end(kGrace);
  _exit(exitCode);
}

void RunningJob::abandonFor(NodeId lostNode, const std::string& reason) {
  if (isFinished_) return;
  abandon(fmt::format("{} {}; the job ends", nameOf(lostNode), workers_.endingOf(lostNode).value_or(reason)));
}

}  // namespace ferry::dsm
