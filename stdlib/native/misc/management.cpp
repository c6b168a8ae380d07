// The part of java.lang.management that ordinary programs use: uptime, heap usage, collections and classes. Threads are
// in thread_management.cpp. Any other query reaches libmanagement, and is refused there by name.
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "stdlib/native/java_values.h"
#include "stdlib/native/misc/misc.h"
#include "vm/heap/collection.h"
#include "vm/loading/class_building.h"
#include "vm/remote/remote_call.h"
#include "vm/support/events.h"

namespace ferry::stdlib {
namespace {

using namespace vm;
using namespace std::chrono;

constexpr std::string_view kManagement = "sun/management/VMManagementImpl";
constexpr std::string_view kMemory = "sun/management/MemoryImpl";
constexpr std::string_view kCollector = "sun/management/GarbageCollectorImpl";
constexpr std::string_view kFlag = "com/sun/management/internal/Flag";

constinit KnownClass poolInterface{"java/lang/management/MemoryPoolMXBean"};
constinit KnownClass managerInterface{"java/lang/management/MemoryManagerMXBean"};
constinit KnownMethod runtimeArguments{"jdk/internal/misc/VM", "getRuntimeArguments", "()[Ljava/lang/String;"};
constinit KnownMethod newMemoryUsage{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"};
constinit KnownMethod newCollectorBean{"sun/management/ManagementFactoryHelper", "createGarbageCollector",
                                       "(Ljava/lang/String;Ljava/lang/String;)"
                                       "Ljava/lang/management/GarbageCollectorMXBean;"};

const system_clock::time_point startTime = system_clock::now();
const steady_clock::time_point startTick = steady_clock::now();

void declareSupport(Thread& thread) {
  for (std::string_view name : {"currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport", "objectMonitorUsageSupport",
                                "synchronizerUsageSupport"}) {
    KnownField field(kManagement, name);
    storeStatic<bool>(thread, field, true);
  }
}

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

int64_t loadedClassCount(Thread& /*thread*/, Handle /*self*/) { return classCounts.loaded; }
int64_t unloadedClassCount(Thread& /*thread*/, Handle /*self*/) { return classCounts.unloaded; }

template <Topic kTopic>
bool isVerbose(Thread& /*thread*/, Handle /*self*/) {
  return isPrinted(kTopic);
}

void setPrintedHere(Thread& thread, Topic topic, bool prints) {
  WorldStop world(thread);
  setPrinted(topic, prints);
}

void setVerbose(Thread& thread, Topic topic, bool prints) {
  for (uint16_t node = 0; node < nodeCount(); node++) callOnNode<&setPrintedHere>(thread, node, topic, prints);
}

void setVerboseGc(Thread& thread, Handle /*self*/, bool prints) { setVerbose(thread, Topic::Gc, prints); }
void setVerboseClass(Thread& thread, bool prints) { setVerbose(thread, Topic::Class, prints); }

Result<Handle> flagNames(Thread& thread) { return newStringArray(thread, {}); }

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
  natives.bind<&declareSupport>(kManagement, "initOptionalSupportFields", "()V", Site::Local);
  natives.bind<&startupTime>(kManagement, "getStartupTime", "()J", Site::Local);
  natives.bind<&uptime>(kManagement, "getUptime0", "()J", Site::Local);
  natives.bind<&vmArguments>(kManagement, "getVmArguments0", "()[Ljava/lang/String;", Site::Local);
  natives.bind<&processId>(kManagement, "getProcessId", "()I", Site::Node0);
  natives.bind<&loadedClassCount>(kManagement, "getTotalClassCount", "()J", Site::Node0);
  natives.bind<&unloadedClassCount>(kManagement, "getUnloadedClassCount", "()J", Site::Node0);
  natives.bind<&isVerbose<Topic::Gc>>(kManagement, "getVerboseGC", "()Z", Site::Local);
  natives.bind<&isVerbose<Topic::Class>>(kManagement, "getVerboseClass", "()Z", Site::Local);
  natives.bind<&setVerboseGc>(kMemory, "setVerboseGC", "(Z)V", Site::Local);
  natives.bind<&setVerboseClass>("sun/management/ClassLoadingImpl", "setVerboseClass", "(Z)V", Site::Local);

  // Libraries probe for HotSpot's options. They are told that there is no such option.
  natives.bind<&flagNames>(kFlag, "getAllFlagNames", "()[Ljava/lang/String;", Site::Local);
  natives.bindNothing(kFlag, "getInternalFlagCount", "()I");
  natives.bindNothing(kFlag, "getFlags", "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I");

  natives.bind<&memoryUsage>(kMemory, "getMemoryUsage0", "(Z)Ljava/lang/management/MemoryUsage;", Site::Local);
  natives.bind<&memoryPools>(kMemory, "getMemoryPools0", "()[Ljava/lang/management/MemoryPoolMXBean;", Site::Local);
  natives.bind<&memoryManagers>(kMemory, "getMemoryManagers0", "()[Ljava/lang/management/MemoryManagerMXBean;",
                                Site::Local);
  natives.bind<&poolsOfManager>("sun/management/MemoryManagerImpl", "getMemoryPools0",
                                "()[Ljava/lang/management/MemoryPoolMXBean;", Site::Local);
  natives.bind<&collectionCount>(kCollector, "getCollectionCount", "()J", Site::Local);
  natives.bind<&collectionMillis>(kCollector, "getCollectionTime", "()J", Site::Local);
}

}  // namespace ferry::stdlib
