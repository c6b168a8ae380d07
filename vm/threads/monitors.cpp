#include "vm/threads/monitors.h"

#include <algorithm>
#include <mutex>
#include <optional>

#include "vm/calls/exceptions.h"
#include "vm/heap/collection.h"
#include "vm/remote/remote_call.h"
#include "vm/remote/visit.h"
#include "vm/runtime/extension.h"
#include "vm/threads/java_threads.h"

namespace ferry::vm {
namespace {

constexpr uint32_t kTokenBits = 0b11;
constexpr uint32_t kInflatedBit = 1U << 2;
constexpr uint32_t kPayloadShift = 3;
constexpr uint32_t kOneReentry = 1U << kPayloadShift;
constexpr uint32_t kReentryMask = (1U << kLockOwnerShift) - kOneReentry;
constexpr size_t kMaxMonitors = size_t{1} << 26;
// Only a collection deflates monitors, and a program may inflate them without allocating.
constexpr size_t kInflationsPerCollection = size_t{1} << 20;
constexpr int kSpins = 40;
// An interrupt wakes the thread that a proxy stands for, so a waiting proxy looks for itself.
constexpr int64_t kProxyInterruptCheckNanos = 5'000'000;

uint32_t thinOwner(uint32_t word) { return word >> kLockOwnerShift; }
uint32_t thinReentries(uint32_t word) { return (word & kReentryMask) >> kPayloadShift; }

Token tokenIn(uint32_t word) { return static_cast<Token>(word & kTokenBits); }
bool concernsExit(Token token) { return token == Token::Wanted || token == Token::Watched; }

// The lock is the three-state futex of Drepper, "Futexes are tricky". All else belongs to whoever holds it.
struct Monitor {
  enum : uint32_t { kFree, kHeld, kContended };

  std::atomic<uint32_t> state = kFree;
  std::atomic<uint32_t> owner = 0;
  std::atomic<uint32_t> blockedUsers = 0;  // Threads that keep a pointer to this across a safepoint.
  std::atomic<uint32_t> entrants = 0;      // Those of them that wait to enter.
  uint32_t reentries = 0;
  Object* object = nullptr;  // Weak; null in a monitor that is not in use.
  std::vector<MonitorWaiter> waiters;
  std::vector<uint32_t> threadsToWake;  // Notified; waking them before the exit would only make them wait again.

  bool tryAcquire() {
    uint32_t free = kFree;
    return state.load() == kFree && state.compare_exchange_strong(free, kHeld);
  }

  bool acquireBy(Thread& thread, int64_t deadlineNanos) {
    BlockedScope blocked(thread);
    while (state.exchange(kContended) != kFree) {
      if (deadlineNanos != kForever && monotonicNanos() >= deadlineNanos) return false;
      futexWait(state, kContended, deadlineNanos);
    }
    return true;
  }

  void acquire(Thread& thread) {
    bool acquired = tryAcquire();
    for (int spin = 0; !acquired && spin < kSpins; spin++) {
      __builtin_ia32_pause();
      acquired = tryAcquire();
    }
    if (!acquired) {
      blockedUsers++;
      entrants++;
      // A visit shows that it is blocked only once that has lasted.
      if (Visit::current() == nullptr || !acquireBy(thread, deadlineAfter(Visit::kQuietNanos))) {
        StatusScope status(thread, ThreadStatus::BlockedOnMonitor);
        acquireBy(thread, kForever);
      }
      entrants--;
      blockedUsers--;
    }
    owner.store(thread.id(), std::memory_order_relaxed);
  }

  void unlock() {
    if (state.exchange(kFree) == kContended) futexWake(state, 1);
  }

  void release() {
    std::vector<uint32_t> notified = std::exchange(threadsToWake, {});
    owner.store(0, std::memory_order_relaxed);
    bool wasWanted = false;
    // A node that asks for the token first says so and then tries the lock. So one of the two sees the other.
    do {
      Token token = tokenOf(object);
      wasWanted = token == Token::Wanted;
      if (concernsExit(token)) runConfig().cluster->leaveMonitor(object, entrants != 0);
      unlock();
    } while (!wasWanted && tokenOf(object) == Token::Wanted && tryAcquire());
    std::ranges::for_each(notified, hintAtNotification);
  }
};

class MonitorTable {
 public:
  Monitor& operator[](uint32_t index) const { return pointerAt<Monitor>(memory_.begin())[index]; }
  uint32_t size() const { return size_; }

  uint32_t take() {
    std::scoped_lock lock(mutex_);
    if (freeIndices_.empty()) {
      FERRY_ASSERT(size_ < kMaxMonitors);
      freeIndices_.push_back(size_++);
    }
    uint32_t index = freeIndices_.back();
    freeIndices_.pop_back();
    std::construct_at(&(*this)[index]);
    return index;
  }

  void release(uint32_t index) {
    std::scoped_lock lock(mutex_);
    std::destroy_at(&(*this)[index]);
    std::construct_at(&(*this)[index]);
    freeIndices_.push_back(index);
  }

 private:
  Reservation memory_{kMaxMonitors * sizeof(Monitor)};
  std::mutex mutex_;
  uint32_t size_ = 0;
  std::vector<uint32_t> freeIndices_;
};

MonitorTable monitors;
std::atomic<size_t> inflationsSinceSweep = 0;
thread_local uint32_t lastingEntries = 0;

void deflateIfDue(Thread& thread) {
  if (inflationsSinceSweep < kInflationsPerCollection || inflationsSinceSweep.exchange(0) < kInflationsPerCollection)
    return;
  collectGarbage(thread, gc::Effort::Routine, "monitors");
}

Monitor& inflate(Object* object) {
  uint32_t word = object->lockWord().load();
  while ((word & kInflatedBit) == 0) {
    uint32_t index = monitors.take();
    inflationsSinceSweep++;
    Monitor& monitor = monitors[index];
    monitor.object = object;
    monitor.owner = thinOwner(word);
    monitor.state = thinOwner(word) != 0 ? Monitor::kHeld : Monitor::kFree;
    monitor.reentries = thinReentries(word);
    uint32_t inflated = index << kPayloadShift | kInflatedBit | (word & kTokenBits);
    if (object->lockWord().compare_exchange_strong(word, inflated)) return monitor;
    monitors.release(index);
  }
  return monitors[word >> kPayloadShift];
}

Thrown throwNotOwner(Thread& thread) {
  return throwNew(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
}

void enterLocally(Thread& thread, Handle object) {
  std::atomic<uint32_t>& lock = object.get()->lockWord();
  for (int spin = 0; spin < kSpins; spin++) {
    uint32_t word = lock.load();
    if ((word & kInflatedBit) != 0 || (word & kReentryMask) == kReentryMask) break;
    if (thinOwner(word) == 0 && lock.compare_exchange_strong(word, word | thread.lockWord)) return;
    if ((word & kInflatedBit) == 0 && thinOwner(word) == thread.id() &&
        lock.compare_exchange_strong(word, word + kOneReentry)) {
      return;
    }
    __builtin_ia32_pause();
  }
  deflateIfDue(thread);
  Monitor& monitor = inflate(object.get());
  if (monitor.owner == thread.id()) {
    monitor.reentries++;
  } else {
    monitor.acquire(thread);
  }
}

void awaitToken(Thread& thread, Handle object) {
  if (tokenOf(object.get()) != Token::Away) return;
  StatusScope status(thread, ThreadStatus::BlockedOnMonitor);
  runConfig().cluster->acquireToken(thread, object);
}

// What Thread.getState says during Object.wait. A visit shows it only once the wait has lasted.
class WaitingStatus {
 public:
  WaitingStatus(Thread& thread, int64_t timeoutNanos) : thread_(thread), isTimed_(timeoutNanos != 0) {
    // A thread that keeps waiting with a short time-out must be seen to wait too.
    bool isQuiet = Visit::current() != nullptr && (!isTimed_ || timeoutNanos > 2 * Visit::kQuietNanos);
    dueNanos_ = isQuiet ? deadlineAfter(Visit::kQuietNanos) : 0;
    showIfDue();
  }

  void showIfDue() {
    if (status_ || (dueNanos_ != 0 && monotonicNanos() < dueNanos_)) return;
    status_.emplace(thread_, isTimed_ ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting);
  }

 private:
  Thread& thread_;
  const bool isTimed_;
  int64_t dueNanos_;
  std::optional<StatusScope> status_;
};

bool holdsHere(const Thread& thread, Object* object) {
  uint32_t word = object->lockWord().load();
  return thread.id() == ((word & kInflatedBit) != 0 ? monitors[word >> kPayloadShift].owner.load() : thinOwner(word));
}

RemoteHold* findRemoteHold(Thread& thread, const Object* object) {
  auto hold = std::ranges::find(thread.remoteHolds, object, &RemoteHold::object);
  return hold != thread.remoteHolds.end() ? &*hold : nullptr;
}

RemoteHold takeRemoteHold(Thread& thread, const Object* object) {
  RemoteHold hold = *findRemoteHold(thread, object);
  std::erase_if(thread.remoteHolds, [&](const RemoteHold& other) { return other.object == object; });
  return hold;
}

// Any thread may do this, since the proxy does not use the monitor meanwhile.
void unlockForProxy(Thread& /*thread*/, Handle object, uint32_t proxyId) {
  Monitor& monitor = inflate(object.get());
  if (monitor.owner != proxyId) runConfig().cluster->fail("a thread has left a monitor that its proxy does not hold");
  monitor.reentries = 0;
  monitor.release();
}

void beginWaitAsProxy(Thread& proxy, Handle object, uint32_t homeThreadId) {
  inflate(object.get()).waiters.push_back({proxy.homeNode, homeThreadId});
  unlockForProxy(proxy, object, proxy.id());
}

bool mayHoldAtHome(const Thread& thread, Object* object) { return thread.isProxy && tokenOf(object) == Token::Away; }

bool holdsAtHome(Thread& thread, Handle object) {
  return mayHoldAtHome(thread, object.get()) && callAtHome<&holdsMonitor>(thread, object);
}

}  // namespace

void monitorEnter(Thread& thread, Handle object) {
  if (runConfig().takesCensus) countLocking(object.get());
  if (holdsAtHome(thread, object)) return;
  if (RemoteHold* hold = findRemoteHold(thread, object.get())) {
    hold->depth++;
    return;
  }
  thread.awaitedMonitor = object;
  enterLocally(thread, object);
  awaitToken(thread, object);
  thread.awaitedMonitor = {};
}

bool holdsMonitor(Thread& thread, Handle object) {
  return holdsHere(thread, object.get()) || findRemoteHold(thread, object.get()) != nullptr ||
         holdsAtHome(thread, object);
}

bool tryExitMonitor(Thread& thread, Object* object) {
  // Bytecode leaves only what it has entered, so there is no need to ask again.
  if (mayHoldAtHome(thread, object)) return true;
  if (RemoteHold* hold = findRemoteHold(thread, object)) {
    if (--hold->depth > 0) return true;
    RemoteHold ended = takeRemoteHold(thread, object);
    tellNode<&unlockForProxy>(thread, ended.node, Handle(&object), ended.proxyId);
    return true;
  }
  uint32_t word = object->lockWord().load();
  for (Token reported = Token::Here; (word & kInflatedBit) == 0;) {
    if (thinOwner(word) != thread.id()) return false;
    if (thinReentries(word) == 0 && concernsExit(tokenIn(word)) && tokenIn(word) != reported) {
      reported = tokenIn(word);
      runConfig().cluster->leaveMonitor(object, /*hasLocalEntrant=*/false);
    }
    uint32_t exited = thinReentries(word) > 0 ? word - kOneReentry : word & kTokenBits;
    if (object->lockWord().compare_exchange_weak(word, exited)) return true;
  }
  Monitor& monitor = monitors[word >> kPayloadShift];
  if (monitor.owner != thread.id()) return false;
  if (monitor.reentries > 0) {
    monitor.reentries--;
  } else {
    monitor.release();
  }
  return true;
}

Result<void> monitorExit(Thread& thread, Handle object) {
  if (!tryExitMonitor(thread, object.get())) return throwNotOwner(thread);
  return {};
}

Result<void> monitorNotify(Thread& thread, Handle object, bool all) {
  if (mayHoldAtHome(thread, object.get())) return callAtHome<&monitorNotify>(thread, object, all);
  if (const RemoteHold* hold = findRemoteHold(thread, object.get())) {
    return callOnNode<&monitorNotify>(thread, hold->node, object, all);
  }
  if (!holdsHere(thread, object.get())) return throwNotOwner(thread);
  for (Extension* extension : runConfig().extensions) extension->threadSignals(thread, object.get());
  // Waiting inflates, so nobody waits on a thin lock.
  if ((object.get()->lockWord().load() & kInflatedBit) == 0) return {};
  Monitor& monitor = inflate(object.get());
  auto end = monitor.waiters.begin() + std::min(std::ssize(monitor.waiters), all ? PTRDIFF_MAX : 1);
  std::vector<MonitorWaiter> chosen(monitor.waiters.begin(), end);
  monitor.waiters.erase(monitor.waiters.begin(), end);
  for (MonitorWaiter waiter : chosen) {
    if (waiter.node != thisNode()) {
      runConfig().cluster->notify(waiter);
      continue;
    }
    // A visit, and a thread whose wait set has been on another node, show their own status.
    if (waiter.thread == nullptr) {
      hintAtNotification(waiter.threadId);
      continue;
    }
    monitor.threadsToWake.push_back(waiter.threadId);
    setStatus(thread, Handle(&waiter.thread->javaThread), ThreadStatus::BlockedOnMonitor);
  }
  return {};
}

Result<void> monitorWait(Thread& thread, Handle object, int64_t timeoutNanos) {
  if (mayHoldAtHome(thread, object.get())) return callAtHome<&monitorWait>(thread, object, timeoutNanos);
  if (!holdsMonitor(thread, object)) return throwNotOwner(thread);
  if (takeInterrupt(thread)) return throwNew(thread, "java/lang/InterruptedException");
  deflateIfDue(thread);
  Monitor& monitor = inflate(object.get());
  std::optional<RemoteHold> hold;
  if (findRemoteHold(thread, object.get()) != nullptr) hold = takeRemoteHold(thread, object.get());
  if (!hold) monitor.waiters.push_back({thisNode(), thread.id(), Visit::current() == nullptr ? &thread : nullptr});
  auto isThisThread = [&](MonitorWaiter waiter) { return waiter.node == thisNode() && waiter.threadId == thread.id(); };
  monitor.blockedUsers++;
  uint32_t reentries = hold ? hold->depth - 1 : std::exchange(monitor.reentries, 0);
  int64_t deadline = timeoutNanos == 0 ? kForever : deadlineAfter(timeoutNanos);
  std::atomic<bool>& mayBeNotified = thread.signals().mayBeNotified;
  // Only the wait set says whether the thread was notified. A hint may be left over from an earlier wait.
  bool wasNotified = false;
  thread.awaitedMonitor = object;
  for (bool givesUp = false; !wasNotified && !givesUp;) {
    // Shown before the release, because a notifier changes it.
    WaitingStatus status(thread, timeoutNanos);
    mayBeNotified = false;
    if (hold) {
      callOnNode<&beginWaitAsProxy>(thread, std::exchange(hold, std::nullopt)->node, object, thread.id());
    } else {
      monitor.release();
    }
    while (!mayBeNotified && !(givesUp = isInterrupted(thread) || monotonicNanos() >= deadline)) {
      status.showIfDue();
      BlockedScope blocked(thread);
      thread.signals().wake.take(thread.isProxy ? std::min(deadline, deadlineAfter(kProxyInterruptCheckNanos))
                                                : deadline);
    }
    monitor.acquire(thread);
    awaitToken(thread, object);
    wasNotified = std::ranges::none_of(monitor.waiters, isThisThread);
  }
  thread.awaitedMonitor = {};
  monitor.reentries = reentries;
  monitor.blockedUsers--;
  for (Extension* extension : runConfig().extensions) extension->threadResumes(thread, object);
  // A notified thread returns normally and keeps its interrupt, so that no notification is lost (JLS 17.2.4).
  if (wasNotified) return {};
  std::erase_if(monitor.waiters, isThisThread);
  if (takeInterrupt(thread)) return throwNew(thread, "java/lang/InterruptedException");
  return {};
}

// No frame refers to such a monitor, so it pins the thread.
void enterLastingMonitor(Thread& thread, Handle object) {
  if (thread.isProxy && !holdsHere(thread, object.get())) return callAtHome<&enterLastingMonitor>(thread, object);
  monitorEnter(thread, object);
  thread.pins++;
  lastingEntries++;
}

Result<void> exitLastingMonitor(Thread& thread, Handle object) {
  if (thread.isProxy && !holdsHere(thread, object.get())) return callAtHome<&exitLastingMonitor>(thread, object);
  FERRY_TRY(monitorExit(thread, object));
  if (lastingEntries == 0) return {};  // Bytecode had entered it.
  lastingEntries--;
  thread.pins--;
  return {};
}

uint32_t localLockDepth(const Thread& thread, Object* object) {
  if (!holdsHere(thread, object)) return 0;
  uint32_t word = object->lockWord().load();
  return 1 + ((word & kInflatedBit) != 0 ? monitors[word >> kPayloadShift].reentries : thinReentries(word));
}

void adoptHold(Thread& thread, const RemoteHold& hold) {
  if (hold.node != thisNode()) return thread.remoteHolds.push_back(hold);
  FERRY_ASSERT(holdsHere(thread, hold.object));
  inflate(hold.object).reentries = hold.depth - 1;
}

Token tokenOf(Object* object) { return tokenIn(object->lockWord().load()); }

void setToken(Object* object, Token token) {
  uint32_t word = object->lockWord().load();
  while (!object->lockWord().compare_exchange_weak(word, (word & ~kTokenBits) | static_cast<uint32_t>(token))) {
  }
}

bool tryRecallToken(Object* object) {
  setToken(object, Token::Wanted);
  uint32_t word = object->lockWord().load();
  while ((word & kInflatedBit) == 0) {
    if (thinOwner(word) != 0) return false;
    if (object->lockWord().compare_exchange_weak(word, static_cast<uint32_t>(Token::Away))) return true;
  }
  Monitor& monitor = monitors[word >> kPayloadShift];
  if (!monitor.tryAcquire()) return false;
  setToken(object, Token::Away);
  monitor.unlock();
  return true;
}

std::vector<MonitorWaiter> exchangeWaitSet(Object* object, std::vector<MonitorWaiter> waitSet) {
  if (waitSet.empty() && (object->lockWord().load() & kInflatedBit) == 0) return {};
  return std::exchange(inflate(object).waiters, std::move(waitSet));
}

void hintAtNotification(uint32_t threadId) {
  Thread::signalsOf(threadId).mayBeNotified = true;
  Thread::signalsOf(threadId).wake.give();
}

void sweepMonitors(gc::WeakVisitor& visitor) {
  inflationsSinceSweep = 0;
  for (uint32_t index = 0; index < monitors.size(); index++) {
    Monitor& monitor = monitors[index];
    if (monitor.object == nullptr) continue;
    monitor.object = visitor.survivor(monitor.object);
    if (monitor.object != nullptr) {
      if (monitor.state != Monitor::kFree || monitor.blockedUsers != 0 || !monitor.waiters.empty()) continue;
      monitor.object->lockWord() &= kTokenBits;
    }
    monitors.release(index);
  }
}

}  // namespace ferry::vm
