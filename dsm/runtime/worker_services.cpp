#include "dsm/runtime/worker_services.h"

#include <fmt/format.h>

#include "vm/calls/exceptions.h"
#include "vm/heap/collection.h"
#include "vm/heap/heap_access.h"
#include "vm/native/jni_invocation.h"
#include "vm/remote/remote_call.h"
#include "vm/threads/java_threads.h"

namespace ferry::dsm {
namespace {

constinit vm::KnownField groupParent{"java/lang/ThreadGroup", "parent"};
constinit vm::KnownMethod processPending{"java/lang/ref/Reference", "processPendingReferences", "()V"};

vm::Handle systemGroup(vm::Thread& thread) {
  return vm::heap::load<vm::Handle>(thread, vm::mainThreadGroup(), groupParent);
}

}  // namespace

void prepareWorker(vm::Thread& thread) {
  static std::atomic<bool> isPrepared = false;
  if (!isPrepared) isPrepared = vm::prepareResourceErrors(thread).ok();
}

void handleReferences(vm::Thread& thread) {
  while (true) {
    vm::HandleScope scope(thread);
    vm::awaitPendingReferences(thread);
    // It becomes a Java thread only now, so that a short program pays nothing for it.
    bool isJavaThread =
        thread.javaThread != nullptr ||
        vm::createJavaThread(thread, vm::callOnMaster<&systemGroup>(thread),
                             fmt::format("Reference Handler on node {}", vm::thisNode()), /*daemon=*/true)
            .ok();
    // With a full heap it can only try again, as the library's own handler does.
    if (!isJavaThread || !vm::call(thread, processPending).ok()) thread.pendingException = nullptr;
  }
}

}  // namespace ferry::dsm
