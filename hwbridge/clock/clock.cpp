#include "hwbridge/clock/clock.h"

#include <algorithm>
#include <mutex>

#include "vm/heap/collection.h"
#include "vm/support/stats.h"

namespace ferry::hwbridge {
namespace {

vm::Measure totalSeconds{"hw", "modelled_seconds", vm::Measure::OverNodes::Maximum};
vm::Measure bytecodeSeconds{"hw", "modelled_host_seconds"};
// In the order of Activity.
vm::Measure activitySeconds[] = {{"hw", "modelled_kernel_seconds"},
                                 {"hw", "modelled_remote_access_seconds"},
                                 {"hw", "modelled_migration_seconds"},
                                 {"hw", "modelled_native_seconds"}};

struct Clock {
  const vm::Thread* thread = nullptr;  // Set while it is one of the program's.
  double otherSeconds = 0;             // All but what the thread's counts stand for.
  bool isPaused = false;
  double nativeSeconds = 0;
  uint64_t resumptions = 0;  // Its own share of `forgottenCounts`.
};

Profile platform;
thread_local constinit Clock ownClock;
std::mutex runningMutex;
std::vector<const Clock*> runningClocks;
// How often a thread's counts have been dropped or set back, after which they no longer show that it has run.
std::atomic<uint64_t> forgottenCounts = 0;

void addToTotals(const Clock& clock) {
  bytecodeSeconds.add(hostSeconds(clock.thread->counts));
  totalSeconds.raiseTo(hostSeconds(clock.thread->counts) + clock.otherSeconds);
}

}  // namespace

const Profile& profile() { return platform; }

void setProfile(Profile chosen) { platform = std::move(chosen); }

double hostSeconds(const gc::Counts& counts) {
  return static_cast<double>(counts.bytecodes) / platform.bytecodesPerSecond +
         static_cast<double>(counts.rangeBytes) / platform.hostBytesPerSecond;
}

double modelledSeconds(const vm::Thread& thread) { return hostSeconds(thread.counts) + ownClock.otherSeconds; }

void spend(Activity activity, double seconds) {
  if (ownClock.thread == nullptr || (ownClock.isPaused && activity != Activity::Migration)) return;
  ownClock.otherSeconds += seconds;
  if (activity == Activity::Native) ownClock.nativeSeconds += seconds;
  activitySeconds[static_cast<size_t>(activity)].add(seconds);
}

void addCounts(vm::Thread& thread, const gc::Counts& counts) {
  thread.counts.bytecodes += counts.bytecodes;
  thread.counts.reads += counts.reads;
  thread.counts.writes += counts.writes;
  thread.counts.rangeBytes += counts.rangeBytes;
}

void advanceTo(const vm::Thread& thread, double seconds) {
  if (hasClock()) ownClock.otherSeconds += std::max(seconds - modelledSeconds(thread), 0.0);
}

void setClock(const vm::Thread& thread, double seconds) {
  if (hasClock()) ownClock.otherSeconds = seconds - hostSeconds(thread.counts);
}

double busySeconds(const vm::Thread& thread) { return hostSeconds(thread.counts) + ownClock.nativeSeconds; }

void startClock(vm::Thread& thread, double seconds) {
  thread.counts = {};
  ownClock = {&thread, seconds, false};
  std::scoped_lock lock(runningMutex);
  runningClocks.push_back(&ownClock);
}

bool hasClock() { return ownClock.thread != nullptr && !ownClock.isPaused; }

void stopClock(const vm::Thread& thread) {
  if (ownClock.thread != &thread) return;
  std::scoped_lock lock(runningMutex);
  if (std::erase(runningClocks, &ownClock) != 0) addToTotals(ownClock);
  ownClock.thread = nullptr;
  forgottenCounts++;
}

std::optional<uint64_t> progressOfOtherThreads() {
  std::scoped_lock lock(runningMutex);
  uint64_t progress = forgottenCounts - ownClock.resumptions;
  for (const Clock* clock : runningClocks) {
    if (clock == &ownClock) continue;
    if (!clock->thread->isBlocked()) return std::nullopt;
    // Compiled code that a collection has stopped may not have stored its counts.
    progress += clock->thread->counts.bytecodes + vm::collectionTotals().count;
  }
  return progress;
}

void reportClocks() {
  std::scoped_lock lock(runningMutex);
  for (const Clock* clock : std::exchange(runningClocks, {})) addToTotals(*clock);
}

OffTheClock::OffTheClock(vm::Thread& thread)
    : thread_(thread), counts_(thread.counts), wasPaused_(std::exchange(ownClock.isPaused, true)) {}

OffTheClock::~OffTheClock() {
  thread_.counts = counts_;
  ownClock.isPaused = wasPaused_;
  ownClock.resumptions++;
  forgottenCounts++;
}

bool OffTheClock::isActive() { return ownClock.isPaused; }

gc::Counts OffTheClock::counted() const {
  const gc::Counts& now = thread_.counts;
  return {now.bytecodes - counts_.bytecodes, now.reads - counts_.reads, now.writes - counts_.writes,
          now.rangeBytes - counts_.rangeBytes};
}

}  // namespace ferry::hwbridge
