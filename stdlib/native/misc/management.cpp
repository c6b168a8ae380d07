// The part of java.lang.management that ordinary programs use: uptime, heap usage, collections, thread
// counts, and the current thread's CPU time. Any other query reaches libmanagement, and is refused there by name.
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "stdlib/native/java_values.h"
#include "stdlib/native/misc/misc.h"
#include "vm/runtime/collection.h"

namespace ferry::stdlib {
namespace {

using namespace vm;
using namespace std::chrono;

constexpr std::string_view kManagement = "sun/management/VMManagementImpl";
constexpr std::string_view kMemory = "sun/management/MemoryImpl";
constexpr std::string_view kCollector = "sun/management/GarbageCollectorImpl";
constexpr std::string_view kThreads = "sun/management/ThreadImpl";

constinit KnownField supportsCurrentThreadTime{kManagement, "currentThreadCpuTimeSupport"};
constinit KnownField threadIsDaemon{"java/lang/Thread", "daemon"};
constinit KnownClass poolInterface{"java/lang/management/MemoryPoolMXBean"};
constinit KnownClass managerInterface{"java/lang/management/MemoryManagerMXBean"};
constinit KnownMethod liveThreads{"java/lang/Thread", "getThreads", "()[Ljava/lang/Thread;"};
constinit KnownMethod runtimeArguments{"jdk/internal/misc/VM", "getRuntimeArguments", "()[Ljava/lang/String;"};
constinit KnownMethod newMemoryUsage{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"};
constinit KnownMethod newCollectorBean{"sun/management/ManagementFactoryHelper", "createGarbageCollector",
                                       "(Ljava/lang/String;Ljava/lang/String;)"
                                       "Ljava/lang/management/GarbageCollectorMXBean;"};

const system_clock::time_point startTime = system_clock::now();
const steady_clock::time_point startTick = steady_clock::now();

void declareSupport(Thread& thread) { storeStatic<bool>(thread, supportsCurrentThreadTime, true); }

int64_t startupTime(Thread& /*thread*/, Handle /*self*/) {
  return duration_cast<milliseconds>(startTime.time_since_epoch()).count();
}

int64_t uptime(Thread& /*thread*/, Handle /*self*/) {
  return duration_cast<milliseconds>(steady_clock::now() - startTick).count();
}

int32_t processId(Thread& /*thread*/, Handle /*self*/) { return getpid(); }

Result<Handle> vmArguments(Thread& thread, Handle /*self*/) {
  return FERRY_TRY(call(thread, runtimeArguments)).reference;
}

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

bool isThreadTimeEnabled(Thread& /*thread*/, Handle /*self*/) { return true; }

// The library asks only about the current thread, since that is all that declareSupport offers.
int64_t threadTotalNanos(Thread& /*thread*/, int64_t /*id*/) {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (seconds(time.tv_sec) + nanoseconds(time.tv_nsec)).count();
}

int64_t threadUserNanos(Thread& /*thread*/, int64_t /*id*/) {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return nanoseconds(seconds(usage.ru_utime.tv_sec) + microseconds(usage.ru_utime.tv_usec)).count();
}

// Memory outside the heap is not measured.
Result<Handle> memoryUsage(Thread& thread, Handle /*self*/, bool ofHeap) {
  constexpr int64_t kUndefined = -1;
  if (!ofHeap) return construct(thread, newMemoryUsage, {kUndefined, int64_t{0}, int64_t{0}, kUndefined});
  auto used = static_cast<int64_t>(heapPlan().usedBytes());
  int64_t committed = std::max(used, static_cast<int64_t>(heapPlan().capacityBytes()));
  int64_t maximum = std::max(committed, static_cast<int64_t>(maximumHeapBytes()));
  return construct(thread, newMemoryUsage, {kUndefined, used, committed, maximum});
}

Result<Handle> memoryPools(Thread& thread) { return newArrayWith(thread, poolInterface, {}); }
Result<Handle> poolsOfManager(Thread& thread, Handle /*self*/) { return memoryPools(thread); }

// The one collector, named after the plan.
Result<Handle> memoryManagers(Thread& thread) {
  Handle name = FERRY_TRY(newString(thread, heapPlan().name()));
  const Handle managers[] = {FERRY_TRY(call(thread, newCollectorBean, {name, Handle()})).reference};
  return newArrayWith(thread, managerInterface, managers);
}

int64_t collectionCount(Thread& /*thread*/, Handle /*self*/) { return static_cast<int64_t>(collectionTotals().count); }

int64_t collectionMillis(Thread& /*thread*/, Handle /*self*/) {
  return static_cast<int64_t>(collectionTotals().pauseMillis);
}

}  // namespace

void bindManagement(NativeRegistry& natives) {
  natives.bind<&declareSupport>(kManagement, "initOptionalSupportFields", "()V");
  natives.bind<&startupTime>(kManagement, "getStartupTime", "()J");
  natives.bind<&uptime>(kManagement, "getUptime0", "()J");
  natives.bind<&vmArguments>(kManagement, "getVmArguments0", "()[Ljava/lang/String;");
  natives.bind<&processId>(kManagement, "getProcessId", "()I", Site::Node0);
  natives.bind<&threadCount>(kManagement, "getLiveThreadCount", "()I");
  natives.bind<&daemonThreadCount>(kManagement, "getDaemonThreadCount", "()I");
  natives.bind<&isThreadTimeEnabled>(kManagement, "isThreadCpuTimeEnabled", "()Z");
  natives.bindNothing(kManagement, "isThreadAllocatedMemoryEnabled", "()Z");
  natives.bindNothing(kManagement, "getVerboseGC", "()Z");
  natives.bindNothing(kManagement, "getVerboseClass", "()Z");

  natives.bind<&threads>(kThreads, "getThreads", "()[Ljava/lang/Thread;");
  natives.bind<&threadTotalNanos>(kThreads, "getThreadTotalCpuTime0", "(J)J");
  natives.bind<&threadUserNanos>(kThreads, "getThreadUserCpuTime0", "(J)J");

  natives.bind<&memoryUsage>(kMemory, "getMemoryUsage0", "(Z)Ljava/lang/management/MemoryUsage;");
  natives.bind<&memoryPools>(kMemory, "getMemoryPools0", "()[Ljava/lang/management/MemoryPoolMXBean;");
  natives.bind<&memoryManagers>(kMemory, "getMemoryManagers0", "()[Ljava/lang/management/MemoryManagerMXBean;");
  natives.bind<&poolsOfManager>("sun/management/MemoryManagerImpl", "getMemoryPools0",
                                "()[Ljava/lang/management/MemoryPoolMXBean;");
  natives.bind<&collectionCount>(kCollector, "getCollectionCount", "()J");
  natives.bind<&collectionMillis>(kCollector, "getCollectionTime", "()J");
}

}  // namespace ferry::stdlib
