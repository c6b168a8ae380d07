#include "dsm/runtime/reporter.h"

#include <fmt/format.h>

#include "dsm/runtime/load_meter.h"
#include "dsm/transport/error.h"
#include "vm/runtime/extension.h"
#include "vm/support/machine_differences.h"
#include "vm/support/stats.h"

namespace ferry::dsm {
namespace {

static_assert(kHeartbeatInterval == std::chrono::nanoseconds(JobClock::kRoundTripIntervalNanos));

vm::Counter wireBytes{"dsm", "wire_bytes"};
vm::Label cpuSecondsPerNode{"dsm", "cpu_seconds_per_node"};

double secondsOf(int64_t nanos) { return static_cast<double>(nanos) / std::nano::den; }

std::string trafficFileProblem(const Settings& settings) {
  return fmt::format("cannot write the traffic file {}: {}", settings.trafficFile, std::strerror(errno));
}

}  // namespace

Reporter::Reporter(Job& job, const Settings& settings, SharedHeap& heap)
    : job_(job), settings_(settings), heap_(heap), hasClock_(job.self() == kMaster), cpuSeconds_(job.members().size()) {
  mesh = &job.mesh();
  clock = &job.clock();
  if (job.self() == kMaster) {
    if (!settings.trafficFile.empty()) trafficFile_.open(settings.trafficFile);
    if (!trafficFile_) throw ClusterError("{}", trafficFileProblem(settings));
    for (size_t node = 1; node < job.members().size(); node++) tellTime(node, {});
    return;
  }
  if (clock->kind() == JobClock::Kind::Follower) vm::nanoTimeRate = JobClock::kUsualRate;
  vm::startForwardingTrace(settings.trace, job.self(), [](std::string_view line, std::string_view record) {
    Writer frame = startFrame(FrameKind::Event);
    frame.text(line);
    frame.text(record);
    mesh->send(kMaster, frame.bytes);
  });
}

void Reporter::askForTime() {
  if (clock->kind() != JobClock::Kind::Follower) return;
  Writer frame = startFrame(FrameKind::Clock);
  frame.number(vm::monotonicNanos());
  frame.number(clock->now());
  mesh->send(kMaster, frame.bytes);
}

// The answer repeats the question. The first one comes unasked.
void Reporter::tellTime(NodeId to, ByteSpan question) {
  Writer frame = startFrame(FrameKind::Clock);
  frame.number(vm::startNanos());
  frame.number(vm::monotonicNanos());
  frame.raw(question);
  mesh->send(to, frame.bytes);
}

void Reporter::learnTime(Reader in) {
  auto masterStartNanos = in.number<int64_t>();
  auto masterNanos = in.number<int64_t>();
  if (!in.rest().empty()) vm::nanoTimeRate = clock->adjust({in.number<int64_t>(), in.number<int64_t>(), masterNanos});
  // Events are timed by the local clock.
  int64_t offset = job_.isOnOneMachine() ? 0 : clock->now() - vm::monotonicNanos();
  vm::setStartNanos(masterStartNanos - offset);
  hasClock_ = true;
  hasClock_.notify_all();
}

void Reporter::awaitClock(vm::Thread& thread) {
  if (hasClock_) return;
  vm::BlockedScope blocked(thread);
  hasClock_.wait(false);
}

void Reporter::warn(UnitId about, std::string_view text) {
  if (job_.self() != kMaster) {
    Writer frame = startFrame(FrameKind::Warning);
    frame.number(about.bits);
    frame.text(text);
    return mesh->send(kMaster, frame.bytes);
  }
  std::scoped_lock lock(mutex_);
  if (warnedAbout_.insert(about).second) fmt::print(stderr, "vm: warning: {}\n", text);
}

void Reporter::closeAccounts(Writer& out) {
  heap_.closeAccounts().write(out);
  wireBytes.add(mesh->bytesWritten());
}

void Reporter::sendReport() {
  Writer frame = startFrame(FrameKind::Report);
  frame.number(processCpuNanos());
  closeAccounts(frame);
  for (vm::Extension* extension : vm::runConfig().extensions) extension->addTotals();
  std::vector<std::string> notes = vm::exportNotes();
  frame.number(notes.size());
  for (const std::string& note : notes) frame.text(fmt::format("Node {}: {}", job_.self(), note));
  std::vector<double> readings = vm::exportStatistics();
  frame.raw(readings.data(), readings.size() * sizeof(double));
  mesh->send(kMaster, frame.bytes);
}

void Reporter::gather() {
  if (!settings_.gathersStatistics && vm::tracedTopics.empty()) return;
  Writer own;
  closeAccounts(own);
  size_t workers = job_.members().size() - 1;
  for (size_t node = 1; node <= workers; node++) mesh->send(node, startFrame(FrameKind::ReportRequest).bytes);
  std::unique_lock lock(mutex_);
  if (!reported_.wait_for(lock, settings_.launch.timeout, [&] { return reports_ == workers; })) {
    vm::addNote(fmt::format("The totals lack those of {} nodes, which did not answer.", workers - reports_));
  }
  cpuSeconds_[kMaster] = secondsOf(processCpuNanos());
  cpuSecondsPerNode.assign(cpuSeconds_);
  Reader in(own.bytes);
  ranking_.merge(in);
  ranking_.addRawMemory();
  ranking_.report();
  if (!trafficFile_.is_open()) return;
  trafficFile_ << ranking_.toJson() << '\n';
  trafficFile_.close();
  if (!trafficFile_) fmt::print(stderr, "vm: {}\n", trafficFileProblem(settings_));
}

void Reporter::takeReport(NodeId from, Reader in) {
  std::scoped_lock lock(mutex_);
  cpuSeconds_[from] = secondsOf(in.number<int64_t>());
  ranking_.merge(in);
  for (size_t notes = in.number(); notes > 0; notes--) vm::addNote(std::string(in.text()));
  std::vector<double> readings(in.rest().size() / sizeof(double));
  std::memcpy(readings.data(), in.rest().data(), readings.size() * sizeof(double));
  vm::mergeStatistics(readings);
  reports_++;
  reported_.notify_one();
}

void Reporter::receive(NodeId from, FrameKind kind, Reader in) {
  if (job_.self() != kMaster) {
    if (kind == FrameKind::Clock) return learnTime(in);
    require(kind == FrameKind::ReportRequest);
    sendReport();
  } else if (kind == FrameKind::Clock) {
    tellTime(from, in.rest());
  } else if (kind == FrameKind::Event) {
    std::string_view line = in.text();
    vm::relayEvent(line, in.text());
  } else if (kind == FrameKind::Warning) {
    UnitId about{in.number()};
    warn(about, in.text());
  } else {
    require(kind == FrameKind::Report);
    takeReport(from, in);
  }
}

}  // namespace ferry::dsm
