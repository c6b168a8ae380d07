// What the library asks about the VM that it runs on.
#include "stdlib/native/misc/misc.h"

#include <algorithm>
#include <chrono>

#include "stdlib/native/java_values.h"
#include "vm/calls/known.h"
#include "vm/loading/loader.h"
#include "vm/native/direct_buffer.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constinit KnownClass reflectionAccessor{"jdk/internal/reflect/MagicAccessorImpl"};

// Serialization resolves classes with it.
Handle latestUserDefinedLoader(Thread& thread) {
  Handle loader;
  walkStack(thread, [&](CodePosition position) {
    const Class& holder = *position.method->holder;
    if (!holder.isPartOfJdk() && !reflectionAccessor.isSupertypeOf(holder)) loader = holder.loader->object();
    return !loader;
  });
  return loader;
}

// The time of day in nanoseconds from `offsetSeconds`, or -1 if that is too far off.
int64_t getNanoTimeAdjustment(Thread& /*thread*/, int64_t offsetSeconds) {
  using namespace std::chrono;
  constexpr int64_t kMaxDistanceSeconds = int64_t{1} << 32;
  nanoseconds now = system_clock::now().time_since_epoch();
  int64_t nowSeconds = duration_cast<seconds>(now).count();
  if (offsetSeconds <= nowSeconds - kMaxDistanceSeconds || offsetSeconds >= nowSeconds + kMaxDistanceSeconds) return -1;
  return (now - seconds(offsetSeconds)).count();
}

// The options as `java` would take them, so that a program can start another VM like this one.
Result<Handle> getRuntimeArguments(Thread& thread) { return newStringArray(thread, runtime().options.javaArguments); }

void bindVm(NativeRegistry& natives) {
  constexpr std::string_view kVm = "jdk/internal/misc/VM";
  natives.bindNothing(kVm, "initialize", "()V");
  natives.bind<&latestUserDefinedLoader>(kVm, "latestUserDefinedLoader0", "()Ljava/lang/ClassLoader;", Site::Local);
  natives.bind<&getNanoTimeAdjustment>(kVm, "getNanoTimeAdjustment", "(J)J", Site::Local);
  natives.bind<&getRuntimeArguments>(kVm, "getRuntimeArguments", "()[Ljava/lang/String;", Site::Node0);
}

// Salts the order of Set.of and Map.of; zero leaves that to the clock. Counts must repeat from run to run.
int64_t getRandomSeed(Thread& /*thread*/) { return runtime().options.count ? 0x5eed'f00d'cafe : 0; }

// Ferry has no archive of classes: the library is told so, and builds everything itself.
void bindClassDataSharing(NativeRegistry& natives) {
  constexpr std::string_view kCds = "jdk/internal/misc/CDS";
  natives.bindNothing(kCds, "isDumpingClassList0", "()Z");
  natives.bindNothing(kCds, "isDumpingArchive0", "()Z");
  natives.bindNothing(kCds, "isSharingEnabled0", "()Z");
  natives.bindNothing(kCds, "initializeFromArchive", "(Ljava/lang/Class;)V");
  natives.bind<&getRandomSeed>(kCds, "getRandomSeedForDumping", "()J", Site::Local);
}

// The library keeps its counters, such as of jars opened, in direct buffers that last as long as the process.
// No outside tool can attach to them.
Result<Handle> createLongCounter(Thread& thread, Handle /*self*/, Handle /*name*/, int32_t /*variability*/,
                                 int32_t /*units*/, int64_t value) {
  return newDirectBuffer(thread, new int64_t(value), sizeof value);
}

Result<Handle> createByteArrayCounter(Thread& thread, Handle /*self*/, Handle /*name*/, int32_t /*variability*/,
                                      int32_t /*units*/, Handle value, int32_t capacity) {
  if (!value) return throwNullPointer(thread);
  if (capacity < 0) return throwNew(thread, "java/lang/IllegalArgumentException");
  auto* bytes = new uint8_t[capacity]();
  heap::readBytes(thread, value, gc::kElementsOffset, bytes, std::min(capacity, heap::length(value)));
  return newDirectBuffer(thread, bytes, capacity);
}

int64_t highResolutionCounter(Thread& /*thread*/, Handle /*self*/) { return monotonicNanos(); }
int64_t highResolutionFrequency(Thread& /*thread*/, Handle /*self*/) { return std::nano::den; }

void bindPerf(NativeRegistry& natives) {
  constexpr std::string_view kPerf = "jdk/internal/perf/Perf";
  natives.bindNothing(kPerf, "registerNatives", "()V");
  natives.bind<&createLongCounter>(kPerf, "createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", Site::Node0);
  natives.bind<&createByteArrayCounter>(kPerf, "createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;",
                                        Site::Node0);
  natives.bind<&highResolutionCounter>(kPerf, "highResCounter", "()J", Site::Local);
  natives.bind<&highResolutionFrequency>(kPerf, "highResFrequency", "()J", Site::Local);
}

bool hasLongCompareAndSet() { return std::atomic<int64_t>::is_always_lock_free; }

// There are no agents to add any.
Handle initAgentProperties(Thread& /*thread*/, Handle properties) { return properties; }

}  // namespace

void bindMisc(NativeRegistry& natives) {
  bindUnsafe(natives);
  bindUnsafeAccess(natives);
  bindScopedMemoryAccess(natives);
  bindSignal(natives);
  bindChannels(natives);
  bindManagement(natives);
  bindThreadManagement(natives);
  bindVm(natives);
  bindClassDataSharing(natives);
  bindPerf(natives);
  natives.bindLeaf<&hasLongCompareAndSet>("java/util/concurrent/atomic/AtomicLong", "VMSupportsCS8", "()Z",
                                          Site::Local);
  natives.bind<&initAgentProperties>("jdk/internal/vm/VMSupport", "initAgentProperties",
                                     "(Ljava/util/Properties;)Ljava/util/Properties;", Site::Local);
}

}  // namespace ferry::stdlib
