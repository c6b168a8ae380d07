#include "vm/heap/finalization.h"

#include <thread>

#include "vm/calls/known.h"
#include "vm/heap/collection.h"
#include "vm/heap/heap_access.h"
#include "vm/remote/local_authority.h"

namespace ferry::vm {
namespace {

using namespace std::chrono_literals;

// A finalizer may be stuck, perhaps on a lock that the waiting thread holds.
constexpr int64_t kPatienceNanos = 1'000'000'000;
// For the last finalizer, and for the threads of Cleaners, whose queues the VM does not know.
constexpr auto kGrace = 10ms;

constinit KnownField finalizerQueue{"java/lang/ref/Finalizer", "queue"};
constinit KnownField queueLength{"java/lang/ref/ReferenceQueue", "queueLength"};
constinit KnownField handlerIsActive{"java/lang/ref/Reference", "processPendingActive"};

template <typename T>
T readStatic(Thread& thread, KnownField& field) {
  return heap::load<T>(thread, field.get().holder->statics(), field, heap::Order::Volatile);
}

bool libraryHasStarted() {
  Class* finalizer = Loader::boot().findLoaded("java/lang/ref/Finalizer");
  return finalizer != nullptr && finalizer->isInitialized();
}

void pauseFor(Thread& thread, std::chrono::milliseconds time) {
  BlockedScope blocked(thread);
  std::this_thread::sleep_for(time);
}

// Until the count is zero, or has stopped falling.
void awaitZero(Thread& thread, int64_t (Authority::*count)(Thread&)) {
  int64_t lowest = (runConfig().authority->*count)(thread);
  int64_t deadline = deadlineAfter(kPatienceNanos);
  while (lowest > 0 && monotonicNanos() < deadline) {
    pauseFor(thread, 1ms);
    if (int64_t now = (runConfig().authority->*count)(thread); now < lowest) {
      lowest = now;
      deadline = deadlineAfter(kPatienceNanos);
    }
  }
}

bool wouldWaitForItself(const Thread& thread) {
  return thread.javaThread == nullptr || classOf(thread.javaThread).name.starts_with("java/lang/ref/");
}

}  // namespace

int64_t LocalAuthority::countBusyReferenceHandlers(Thread& thread) {
  if (hasPendingReferences()) return 1;
  return libraryHasStarted() && readStatic<bool>(thread, handlerIsActive) ? 1 : 0;
}

int64_t LocalAuthority::countQueuedFinalizers(Thread& thread) {
  if (!libraryHasStarted()) return 0;
  HandleScope scope(thread);
  return heap::load<int64_t>(thread, readStatic<Handle>(thread, finalizerQueue), queueLength, heap::Order::Volatile);
}

bool awaitFinalization(Thread& thread, bool foundReferences) {
  if (wouldWaitForItself(thread)) return false;
  if (!foundReferences && runConfig().authority->countBusyReferenceHandlers(thread) == 0 &&
      runConfig().authority->countQueuedFinalizers(thread) == 0) {
    return false;
  }
  awaitZero(thread, &Authority::countBusyReferenceHandlers);
  awaitZero(thread, &Authority::countQueuedFinalizers);
  pauseFor(thread, kGrace);
  return true;
}

}  // namespace ferry::vm
