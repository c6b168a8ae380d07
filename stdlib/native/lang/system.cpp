// java.lang.System, Runtime and Shutdown: clocks, the standard streams, the machine, and the end of the process.
#include <sched.h>

#include <algorithm>
#include <chrono>

#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/heap/collection.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kSystem = "java/lang/System";
constinit KnownField standardInput{kSystem, "in"};
constinit KnownField standardOutput{kSystem, "out"};
constinit KnownField standardError{kSystem, "err"};

// The three fields are final, which is why Java code cannot set them.
template <KnownField& kField>
void setStream(Thread& thread, Handle stream) {
  storeStatic<Handle>(thread, kField, stream);
}

int64_t currentTimeMillis() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

int32_t availableProcessors(Thread& /*thread*/, Handle /*self*/) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return std::max(1, CPU_COUNT(&allowed));
}

int64_t totalMemory(Thread& /*thread*/, Handle /*self*/) { return static_cast<int64_t>(heapPlan().capacityBytes()); }

int64_t freeMemory(Thread& thread, Handle self) {
  return std::max<int64_t>(0, totalMemory(thread, self) - static_cast<int64_t>(heapPlan().usedBytes()));
}

int64_t maxMemory(Thread& /*thread*/, Handle /*self*/) { return static_cast<int64_t>(maximumHeapBytes()); }

std::atomic<int64_t> lastCollectionNanos = monotonicNanos();  // Of those that the program has asked this node for.

void collect(Thread& thread, Handle /*self*/) {
  lastCollectionNanos = monotonicNanos();
  collectForProgram(thread);
}

// At most how long an object has gone unexamined. RMI calls System.gc() when that is too long, so as to release remote
// objects. Other collections do not count, since they may leave out old objects, or those that nodes share.
int64_t maxObjectInspectionMillis(Thread& /*thread*/) {
  using namespace std::chrono;
  return duration_cast<milliseconds>(nanoseconds(monotonicNanos() - lastCollectionNanos)).count();
}

void halt(Thread& /*thread*/, int32_t status) { exitProcess(status); }

}  // namespace

void bindSystem(NativeRegistry& natives) {
  natives.bindNothing(kSystem, "registerNatives", "()V");
  natives.bind<&setStream<standardInput>>(kSystem, "setIn0", "(Ljava/io/InputStream;)V", Site::Local);
  natives.bind<&setStream<standardOutput>>(kSystem, "setOut0", "(Ljava/io/PrintStream;)V", Site::Local);
  natives.bind<&setStream<standardError>>(kSystem, "setErr0", "(Ljava/io/PrintStream;)V", Site::Local);
  natives.bindLeaf<&currentTimeMillis>(kSystem, "currentTimeMillis", "()J", Site::Local);
  natives.bindLeaf<&monotonicNanos>(kSystem, "nanoTime", "()J", Site::Local);
  natives.bind<&copyArray>(kSystem, "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", Site::Local);
  natives.bind<&identityHash>(kSystem, "identityHashCode", "(Ljava/lang/Object;)I", Site::Local);

  constexpr std::string_view kRuntime = "java/lang/Runtime";
  natives.bind<&availableProcessors>(kRuntime, "availableProcessors", "()I", Site::Local);
  natives.bind<&totalMemory>(kRuntime, "totalMemory", "()J", Site::Local);
  natives.bind<&freeMemory>(kRuntime, "freeMemory", "()J", Site::Local);
  natives.bind<&maxMemory>(kRuntime, "maxMemory", "()J", Site::Local);
  natives.bind<&collect>(kRuntime, "gc", "()V", Site::Local);
  natives.bind<&maxObjectInspectionMillis>("sun/rmi/transport/GC", "maxObjectInspectionAge", "()J", Site::Local);

  natives.bindNothing("java/lang/Shutdown", "beforeHalt", "()V");
  natives.bind<&halt>("java/lang/Shutdown", "halt0", "(I)V", Site::Node0);
}

}  // namespace ferry::stdlib
