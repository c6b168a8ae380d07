#include "dsm/launch/running_job.h"

#include <sstream>
#include <thread>

#include "dsm/launch/cores.h"
#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

// For the workers to go when told. It is longer than an agent gives its own.
constexpr std::chrono::milliseconds kGrace{1500};

// Past stdio, whose lock a stopped thread may hold.
void say(const std::string& message) {
  std::string line = "vm: " + message + "\n";
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, line.data(), line.size());
}

}  // namespace

RunningJob::RunningJob(const LaunchOptions& options, NodeId self, Gathering gathering, Workers workers, pid_t launcher)
    : options_(options),
      self_(self),
      launcher_(launcher),
      members_(std::move(gathering.members)),
      mesh_(self, std::move(gathering.sockets), options.timeout, *this),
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
    if (self_ == 1) say(fmt::format("{} {}; the job ends", nameOf(peer), reason));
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
  if (kind == "end") _exit(0);
  std::lock_guard lock(mutex_);
  if (kind == "fail") abandon(rest, number);
  if (kind == "lost") abandonFor(number, fmt::format("{}, as node {} sees it", rest, from));
}

void RunningJob::tick() {
  std::lock_guard lock(mutex_);
  if (std::optional<std::string> ended = workers_.findEnded(options_)) abandon(*ended + "; the job ends");
  if (launcher_ == 0 || getppid() == launcher_) return;
  std::string message = fmt::format("the launcher of {} is gone; the job ends", nameOf(self_));
  if (self_ == kMaster) {
    abandon(message);
  } else {
    tell(kMaster, "fail 1 " + message);
  }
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
