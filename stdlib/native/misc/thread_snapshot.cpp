#include "stdlib/native/misc/thread_snapshot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "stdlib/native/java_values.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/heap/collection.h"
#include "vm/heap/heap_marker.h"
#include "vm/loading/class_unloading.h"
#include "vm/remote/remote_call.h"
#include "vm/threads/java_threads.h"
#include "vm/threads/monitors.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kThread = "java/lang/Thread";
constinit KnownField threadName{kThread, "name"};
constinit KnownField threadNumber{kThread, "tid"};
constinit KnownField threadIsDaemon{kThread, "daemon"};
constinit KnownField threadPriority{kThread, "priority"};
constinit KnownField threadStatus{kThread, "threadStatus"};
constinit KnownField threadBlocker{kThread, "parkBlocker"};
constexpr std::string_view kSynchronizer = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
constinit KnownClass synchronizerClass{kSynchronizer};
constinit KnownField synchronizerOwner{kSynchronizer, "exclusiveOwnerThread"};

// No list says which monitors a thread holds, but its frames still refer to them, in order to leave them.
class HeldMonitors final : public gc::RootVisitor {
 public:
  explicit HeldMonitors(Thread& owner) : owner_(owner) { visitStackRoots(owner, *this); }

  void visit(Object** slot) override {
    if (*slot == nullptr || *slot == owner_.awaitedMonitor.get() || !holdsMonitor(owner_, Handle(slot))) return;
    if (std::ranges::find(objects, *slot) == objects.end()) objects.push_back(*slot);
  }

  std::vector<Object*> objects;

 private:
  Thread& owner_;
};

void putThread(Thread& thread, Thread& other, Detail detail, Parcel& parcel) {
  parcel.put(thread.root(other.javaThread));
  parcel.put(other.cpuNanos(/*onlyUserTime=*/false));
  parcel.put(other.cpuNanos(/*onlyUserTime=*/true));
  if (detail == Detail::Times) return;
  parcel.put(other.waitCounts.blocked);
  parcel.put(other.waitCounts.waited);
  parcel.put(thread.root(other.awaitedMonitor.get()));
  for (Object* monitor : HeldMonitors(other).objects) parcel.put(thread.root(monitor));
  parcel.put(Handle());
  walkStack(other, [&](CodePosition position) {
    keepLoaded(thread, *position.method->holder);
    parcel.put(position.method);
    parcel.put(position.bci);
    return true;
  });
  parcel.put(static_cast<const Method*>(nullptr));
}

// Each list ends with a null.
void describeThisNode(Thread& thread, Parcel& arguments, Parcel& results) {
  auto detail = arguments.take<Detail>(thread);
  WorldStop world(thread);
  for (Thread* other : residentThreads(world)) {
    if (other->javaThread != nullptr) putThread(thread, *other, detail, results);
  }
  results.put(Handle());
  if (detail == Detail::Synchronizers) {
    HeapMarker marker;
    visitProgramRoots(world, marker);
    marker.drain([&](Object* object) {
      if (synchronizerClass.isSupertypeOf(classOf(object))) results.put(thread.root(object));
    });
  }
  results.put(Handle());
}

void takeThread(Thread& thread, Detail detail, Parcel& parcel, ThreadSnapshot& snapshot) {
  snapshot.cpuNanos = parcel.take<int64_t>(thread);
  snapshot.userNanos = parcel.take<int64_t>(thread);
  if (detail == Detail::Times) return;
  snapshot.status = static_cast<ThreadStatus>(heap::load<int32_t>(thread, snapshot.thread, threadStatus));
  snapshot.waits.blocked = parcel.take<int64_t>(thread);
  snapshot.waits.waited = parcel.take<int64_t>(thread);
  snapshot.awaited = parcel.take<Handle>(thread);
  if (!snapshot.awaited) snapshot.awaited = heap::load<Handle>(thread, snapshot.thread, threadBlocker);
  while (Handle monitor = parcel.take<Handle>(thread)) snapshot.monitors.push_back(monitor);
  while (Method* method = parcel.take<Method*>(thread))
    snapshot.stack.push_back({method, parcel.take<uint32_t>(thread)});
}

bool isParked(const ThreadSnapshot& snapshot) {
  return snapshot.status == ThreadStatus::Parked || snapshot.status == ThreadStatus::TimedParked;
}

void findOwners(Thread& thread, std::vector<ThreadSnapshot>& snapshots, const std::vector<Handle>& synchronizers) {
  auto ownerOf = [&](Handle synchronizer) {
    Handle owner = heap::load<Handle>(thread, synchronizer, synchronizerOwner);
    return owner ? std::ranges::find(snapshots, owner, &ThreadSnapshot::thread) : snapshots.end();
  };
  for (Handle synchronizer : synchronizers) {
    auto owner = ownerOf(synchronizer);
    if (owner == snapshots.end() || std::ranges::count(owner->synchronizers, synchronizer) > 0) continue;
    owner->synchronizers.push_back(synchronizer);
  }
  for (ThreadSnapshot& waiter : snapshots) {
    if (!waiter.awaited) continue;
    auto holdsIt = [&](const ThreadSnapshot& other) { return std::ranges::count(other.monitors, waiter.awaited) > 0; };
    auto owner = !isParked(waiter)                                          ? std::ranges::find_if(snapshots, holdsIt)
                 : synchronizerClass.isSupertypeOf(classOf(waiter.awaited)) ? ownerOf(waiter.awaited)
                                                                            : snapshots.end();
    if (owner != snapshots.end()) waiter.ownerOfAwaited = owner - snapshots.begin();
  }
}

std::string_view describeStatus(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::New:
    case ThreadStatus::Terminated: return "TERMINATED";
    case ThreadStatus::Runnable: return "RUNNABLE";
    case ThreadStatus::Sleeping: return "TIMED_WAITING (sleeping)";
    case ThreadStatus::Waiting: return "WAITING (on object monitor)";
    case ThreadStatus::TimedWaiting: return "TIMED_WAITING (on object monitor)";
    case ThreadStatus::Parked: return "WAITING (parking)";
    case ThreadStatus::TimedParked: return "TIMED_WAITING (parking)";
    case ThreadStatus::BlockedOnMonitor: return "BLOCKED (on object monitor)";
  }
  return "NEW";
}

std::string nameOf(Thread& thread, const ThreadSnapshot& snapshot) {
  Handle name = heap::load<Handle>(thread, snapshot.thread, threadName);
  return name ? encodeUtf8(toUtf16(thread, name)) : "";
}

std::string describeFrame(CodePosition position) {
  const Method& method = *position.method;
  std::string_view file = method.holder->file->sourceFile();
  std::string place(method.is(kNative) ? "Native Method" : file.empty() ? "Unknown Source" : file);
  if (int line = method.lineNumber(position.bci); line >= 0 && !file.empty()) place += fmt::format(":{}", line);
  return fmt::format("\tat {}({})\n", method.qualifiedName(), place);
}

// Objects move, so a lock is named by its identity hash.
std::string describeLock(Thread& thread, std::string_view relation, Handle lock) {
  return fmt::format("\t- {} <{:#010x}> (a {})\n", relation, identityHash(thread, lock), classOf(lock).javaName());
}

std::string describeThread(Thread& thread, const ThreadSnapshot& snapshot) {
  constexpr size_t kMaxFrames = 1024;
  std::string text =
      fmt::format("\n\"{}\" #{}{} prio={} cpu={:.2f}ms node={}\n   java.lang.Thread.State: {}\n",
                  nameOf(thread, snapshot), heap::load<int64_t>(thread, snapshot.thread, threadNumber),
                  heap::load<bool>(thread, snapshot.thread, threadIsDaemon) ? " daemon" : "",
                  heap::load<int32_t>(thread, snapshot.thread, threadPriority),
                  static_cast<double>(snapshot.cpuNanos) / 1e6, snapshot.node, describeStatus(snapshot.status));
  for (size_t depth = 0; depth < std::min(snapshot.stack.size(), kMaxFrames); depth++) {
    text += describeFrame(snapshot.stack[depth]);
  }
  if (snapshot.awaited) {
    bool isEntering = snapshot.status == ThreadStatus::BlockedOnMonitor;
    text += describeLock(thread,
                         isParked(snapshot) ? "parking to wait for"
                         : isEntering       ? "waiting to lock"
                                            : "waiting on",
                         snapshot.awaited);
  }
  for (Handle monitor : snapshot.monitors) text += describeLock(thread, "locked", monitor);
  return text;
}

std::vector<ThreadSnapshot> snapshotAllNodes(Thread& thread, Detail detail) {
  std::vector<ThreadSnapshot> snapshots;
  std::vector<Handle> synchronizers;
  for (uint16_t node = 0; node < nodeCount(); node++) {
    Parcel arguments;
    arguments.put(detail);
    Parcel results = runProcedure<&describeThisNode>(thread, node, std::move(arguments));
    while (Handle javaThread = results.take<Handle>(thread)) {
      ThreadSnapshot& snapshot = snapshots.emplace_back();
      snapshot.thread = javaThread;
      snapshot.node = node;
      takeThread(thread, detail, results, snapshot);
    }
    while (Handle synchronizer = results.take<Handle>(thread)) synchronizers.push_back(synchronizer);
  }
  findOwners(thread, snapshots, synchronizers);
  return snapshots;
}

}  // namespace

std::vector<ThreadSnapshot> snapshotThreads(Thread& thread, Detail detail) {
  std::vector<ThreadSnapshot> snapshots;
  repeatIfThreadsMove(thread, [&] { snapshots = snapshotAllNodes(thread, detail); });
  return snapshots;
}

std::vector<size_t> findDeadlocked(const std::vector<ThreadSnapshot>& snapshots, bool onlyOnMonitors) {
  auto next = [&](size_t index) {
    const ThreadSnapshot& waiter = snapshots[index];
    bool counts = waiter.status == ThreadStatus::BlockedOnMonitor || (isParked(waiter) && !onlyOnMonitors);
    return counts ? waiter.ownerOfAwaited : std::nullopt;
  };
  std::vector<size_t> deadlocked;
  for (size_t start = 0; start < snapshots.size(); start++) {
    std::optional<size_t> reached = next(start);
    for (size_t steps = 0; reached && reached != start && steps < snapshots.size(); steps++) reached = next(*reached);
    if (reached == start) deadlocked.push_back(start);
  }
  return deadlocked;
}

void printThreadDump(Thread& thread) {
  HandleScope scope(thread);
  std::vector<ThreadSnapshot> snapshots = snapshotThreads(thread, Detail::Stacks);
  std::string text = "Full thread dump Ferry:\n";
  for (const ThreadSnapshot& snapshot : snapshots) text += describeThread(thread, snapshot);
  std::vector<size_t> deadlocked = findDeadlocked(snapshots, /*onlyOnMonitors=*/false);
  if (!deadlocked.empty()) text += "\nFound a Java-level deadlock:\n";
  for (size_t index : deadlocked) {
    text += fmt::format("\t\"{}\" waits for \"{}\"\n", nameOf(thread, snapshots[index]),
                        nameOf(thread, snapshots[*snapshots[index].ownerOfAwaited]));
  }
  text += "\nEnd of thread dump\n";
  BlockedScope blocked(thread);
  std::fputs(text.c_str(), stderr);
}

}  // namespace ferry::stdlib
