// ThreadMXBean: counts, CPU times, stacks, locks and deadlocks. Waiting times and allocation are not measured.
#include <algorithm>

#include "stdlib/native/java_values.h"
#include "stdlib/native/lang/stack_trace.h"
#include "stdlib/native/misc/misc.h"
#include "stdlib/native/misc/thread_snapshot.h"
#include "vm/native/jni_methods.h"
#include "vm/remote/remote_call.h"

namespace ferry::stdlib {
namespace {

using namespace vm;
using Snapshots = std::vector<ThreadSnapshot>;

constexpr std::string_view kManagement = "sun/management/VMManagementImpl";
constexpr std::string_view kThreads = "sun/management/ThreadImpl";

constinit KnownClass threadClass{"java/lang/Thread"};
constinit KnownField threadIsDaemon{"java/lang/Thread", "daemon"};
constinit KnownField threadNumber{"java/lang/Thread", "tid"};
constinit KnownMethod liveThreads{"java/lang/Thread", "getThreads", "()[Ljava/lang/Thread;"};
constinit KnownClass infoClass{"java/lang/management/ThreadInfo"};
constinit KnownMethod newInfo{"java/lang/management/ThreadInfo", "<init>",
                              "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                              "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

std::atomic<bool> measuresCpuTime = true;

Result<Handle> threads(Thread& thread) { return FERRY_TRY(call(thread, liveThreads)).reference; }

Result<int32_t> threadCount(Thread& thread, Handle /*self*/) { return heap::length(FERRY_TRY(threads(thread))); }

Result<int32_t> daemonThreadCount(Thread& thread, Handle /*self*/) {
  Handle all = FERRY_TRY(threads(thread));
  int32_t count = 0;
  for (int32_t index = 0; index < heap::length(all); index++) {
    if (heap::load<bool>(thread, heap::loadElement<Handle>(thread, all, index), threadIsDaemon)) count++;
  }
  return count;
}

int64_t startedHere(Thread& /*thread*/) { return threadCounts.started; }
int64_t peakHere(Thread& /*thread*/) { return threadCounts.peak; }
int64_t resetPeakHere(Thread& /*thread*/) { return threadCounts.peak = threadCounts.alive.load(); }

template <int64_t (*kCount)(Thread&)>
int64_t sumOverNodes(Thread& thread) {
  int64_t sum = 0;
  for (uint16_t node = 0; node < nodeCount(); node++) sum += callOnNode<kCount>(thread, node);
  return sum;
}

int64_t startedCount(Thread& thread, Handle /*self*/) { return sumOverNodes<&startedHere>(thread); }
int32_t peakCount(Thread& thread, Handle /*self*/) { return static_cast<int32_t>(sumOverNodes<&peakHere>(thread)); }
void resetPeakCount(Thread& thread) { sumOverNodes<&resetPeakHere>(thread); }

bool isCpuTimeEnabled(Thread& /*thread*/, Handle /*self*/) { return measuresCpuTime; }
void enableCpuTime(Thread& /*thread*/, bool enabled) { measuresCpuTime = enabled; }

// Null if no live thread has the id.
const ThreadSnapshot* findById(Thread& thread, const Snapshots& snapshots, int64_t id) {
  auto found = std::ranges::find(snapshots, id, [&](const ThreadSnapshot& snapshot) {
    return heap::load<int64_t>(thread, snapshot.thread, threadNumber);
  });
  return found != snapshots.end() ? &*found : nullptr;
}

// The id 0 stands for the current thread.
template <bool kOnlyUserTime>
int64_t timeOf(Thread& thread, const Snapshots& snapshots, int64_t id) {
  if (id == 0) return thread.cpuNanos(kOnlyUserTime);
  const ThreadSnapshot* snapshot = findById(thread, snapshots, id);
  return snapshot == nullptr ? -1 : kOnlyUserTime ? snapshot->userNanos : snapshot->cpuNanos;
}

template <bool kOnlyUserTime>
int64_t cpuTime(Thread& thread, int64_t id) {
  return timeOf<kOnlyUserTime>(thread, id == 0 ? Snapshots() : snapshotThreads(thread, Detail::Times), id);
}

template <bool kOnlyUserTime>
void cpuTimes(Thread& thread, Handle ids, Handle times) {
  Snapshots snapshots = snapshotThreads(thread, Detail::Times);
  for (size_t index = 0; int64_t id : heap::readArray<int64_t>(thread, ids)) {
    heap::storeElement<int64_t>(thread, times, index++, timeOf<kOnlyUserTime>(thread, snapshots, id));
  }
}

// The status, with the flag that ThreadInfo.isInNative reads.
int32_t stateOf(const ThreadSnapshot& snapshot) {
  constexpr int32_t kInNative = 0x400000;
  const Method* newest = snapshot.stack.empty() ? nullptr : snapshot.stack.front().method;
  bool isInJni = newest != nullptr && newest->is(kNative) && !isBoundInVm(*newest);
  return static_cast<int32_t>(snapshot.status) | (isInJni ? kInNative : 0);
}

// A negative depth means the whole stack. Which frame locked a monitor is not known.
Result<Handle> describe(Thread& thread, const Snapshots& all, const ThreadSnapshot* one, int32_t depth,
                        bool withMonitors) {
  if (one == nullptr) return Handle();
  constexpr int64_t kNotMeasured = -1;
  std::span<const CodePosition> stack = one->stack;
  Handle trace = FERRY_TRY(newStackTrace(thread, stack.first(std::min<size_t>(depth, stack.size()))));
  std::span<const Handle> held = withMonitors ? one->monitors : std::span<const Handle>();
  Handle monitors = FERRY_TRY(newArrayWith(thread, known::objectClass, held));
  Handle depths = FERRY_TRY(newPrimitiveArray(thread, BasicType::Int, static_cast<int32_t>(held.size())));
  for (size_t index = 0; index < held.size(); index++) heap::storeElement<int32_t>(thread, depths, index, -1);
  Handle synchronizers = FERRY_TRY(newArrayWith(thread, known::objectClass, one->synchronizers));
  Handle owner = one->ownerOfAwaited ? all[*one->ownerOfAwaited].thread : Handle();
  return construct(thread, newInfo,
                   {one->thread, stateOf(*one), one->awaited, owner, one->waits.blocked, kNotMeasured,
                    one->waits.waited, kNotMeasured, trace, monitors, depths, synchronizers});
}

// Null ids mean all threads.
Result<Handle> dumpThreads(Thread& thread, Handle ids, bool withMonitors, bool withSynchronizers, int32_t depth) {
  Snapshots snapshots = snapshotThreads(thread, withSynchronizers ? Detail::Synchronizers : Detail::Stacks);
  if (!ids) {
    return mapToArray(thread, infoClass, snapshots, [&](const ThreadSnapshot& snapshot) {
      return describe(thread, snapshots, &snapshot, depth, withMonitors);
    });
  }
  return mapToArray(thread, infoClass, heap::readArray<int64_t>(thread, ids), [&](int64_t id) {
    return describe(thread, snapshots, findById(thread, snapshots, id), depth, withMonitors);
  });
}

Result<void> getThreadInfo(Thread& thread, Handle ids, int32_t depth, Handle infos) {
  Handle found = FERRY_TRY(dumpThreads(thread, ids, /*withMonitors=*/false, /*withSynchronizers=*/false, depth));
  return copyArray(thread, found, 0, infos, 0, heap::length(found));
}

// Null if there are none.
template <bool kOnlyOnMonitors>
Result<Handle> deadlockedThreads(Thread& thread) {
  Snapshots snapshots = snapshotThreads(thread, Detail::Stacks);
  std::vector<size_t> deadlocked = findDeadlocked(snapshots, kOnlyOnMonitors);
  if (deadlocked.empty()) return Handle();
  return mapToArray(thread, threadClass, deadlocked,
                    [&](size_t index) -> Result<Handle> { return snapshots[index].thread; });
}

}  // namespace

void bindThreadManagement(NativeRegistry& natives) {
  natives.bind<&threadCount>(kManagement, "getLiveThreadCount", "()I", Site::Local);
  natives.bind<&daemonThreadCount>(kManagement, "getDaemonThreadCount", "()I", Site::Local);
  natives.bind<&startedCount>(kManagement, "getTotalThreadCount", "()J", Site::Local);
  natives.bind<&peakCount>(kManagement, "getPeakThreadCount", "()I", Site::Local);
  natives.bind<&isCpuTimeEnabled>(kManagement, "isThreadCpuTimeEnabled", "()Z", Site::Local);
  natives.bindNothing(kManagement, "isThreadAllocatedMemoryEnabled", "()Z");
  natives.bindNothing(kManagement, "isThreadContentionMonitoringEnabled", "()Z");

  natives.bind<&threads>(kThreads, "getThreads", "()[Ljava/lang/Thread;", Site::Local);
  natives.bind<&resetPeakCount>(kThreads, "resetPeakThreadCount0", "()V", Site::Local);
  natives.bind<&enableCpuTime>(kThreads, "setThreadCpuTimeEnabled0", "(Z)V", Site::Local);
  natives.bind<&cpuTime<false>>(kThreads, "getThreadTotalCpuTime0", "(J)J", Site::Local);
  natives.bind<&cpuTime<true>>(kThreads, "getThreadUserCpuTime0", "(J)J", Site::Local);
  natives.bind<&cpuTimes<false>>(kThreads, "getThreadTotalCpuTime1", "([J[J)V", Site::Local);
  natives.bind<&cpuTimes<true>>(kThreads, "getThreadUserCpuTime1", "([J[J)V", Site::Local);
  natives.bind<&getThreadInfo>(kThreads, "getThreadInfo1", "([JI[Ljava/lang/management/ThreadInfo;)V", Site::Local);
  natives.bind<&dumpThreads>(kThreads, "dumpThreads0", "([JZZI)[Ljava/lang/management/ThreadInfo;", Site::Local);
  natives.bind<&deadlockedThreads<true>>(kThreads, "findMonitorDeadlockedThreads0", "()[Ljava/lang/Thread;",
                                         Site::Local);
  natives.bind<&deadlockedThreads<false>>(kThreads, "findDeadlockedThreads0", "()[Ljava/lang/Thread;", Site::Local);
}

}  // namespace ferry::stdlib
