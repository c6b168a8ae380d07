#include "dsm/runtime/thread_placer.h"

#include <algorithm>

#include "vm/heap/collection.h"
#include "vm/heap/heap_access.h"
#include "vm/native/jni_invocation.h"
#include "vm/support/stats.h"
#include "vm/threads/java_threads.h"

namespace ferry::dsm {
namespace {

constinit vm::KnownField threadGroup{"java/lang/Thread", "group"};
constinit vm::KnownField groupParent{"java/lang/ThreadGroup", "parent"};
constinit vm::KnownMethod choose{"ferry/Cluster", "choose", "(Ljava/lang/Thread;)I"};

// In place of a node: the thread is one of the JDK's services, which stay on the master.
constexpr int32_t kService = -2;

vm::Label threadsPerNode{"dsm", "threads_per_node"};

// By role and not by the daemon flag, which every worker of a ForkJoinPool has too.
bool isService(vm::Thread& thread, vm::Handle javaThread) {
  vm::Handle group = vm::heap::load<vm::Handle>(thread, javaThread, threadGroup);
  while (group && group != vm::mainThreadGroup()) group = vm::heap::load<vm::Handle>(thread, group, groupParent);
  return !group;
}

}  // namespace

ThreadPlacer::ThreadPlacer(NodeId nodes, ThreadPlacement placement, SharedHeap& heap, Mesh& mesh, Waits& waits)
    : placement_(placement), heap_(heap), mesh_(mesh), waits_(waits), started_(nodes), alive_(nodes) {
  instance = this;
  started_[kMaster] = alive_[kMaster] = 1;  // The main thread.
}

vm::Result<int32_t> ThreadPlacer::chooseNode(vm::Thread& thread, vm::Handle javaThread, int32_t wanted) {
  if (vm::isWorker()) return vm::callOnMaster<&chooseNode>(thread, javaThread, wanted);
  if (wanted == api::kAnywhere && isService(thread, javaThread)) return kService;
  if (wanted == api::kAnywhere && vm::Loader::boot().findLoaded("ferry/Cluster") != nullptr) {
    wanted = FERRY_TRY(vm::call(thread, choose, {javaThread})).primitive.i;
  }
  ThreadPlacer& self = *instance;
  std::scoped_lock lock(self.mutex_);
  if (wanted == api::kAnywhere) {
    size_t nodes = self.alive_.size();
    size_t best = (self.lastChoice_ + 1) % nodes;
    for (size_t step = 2; self.placement_ == ThreadPlacement::LeastLoaded && step <= nodes; step++) {
      size_t other = (self.lastChoice_ + step) % nodes;
      if (self.alive_[other] < self.alive_[best]) best = other;
    }
    wanted = self.lastChoice_ = best;
  }
  self.started_[wanted]++;
  self.alive_[wanted]++;
  return wanted;
}

void ThreadPlacer::noteEnd(vm::Thread& thread, NodeId node) {
  if (vm::isWorker()) return vm::tellMaster<&noteEnd>(thread, node);
  std::scoped_lock lock(instance->mutex_);
  require(node < instance->alive_.size());
  instance->alive_[node]--;
}

void ThreadPlacer::noteRefusal(vm::Thread& thread, NodeId node) {
  if (vm::isWorker()) return vm::tellMaster<&noteRefusal>(thread, node);
  std::scoped_lock lock(instance->mutex_);
  require(node < instance->alive_.size());
  instance->alive_[node]--;
  instance->started_[node]--;
}

// A thread that stays on its starter's node goes the same way as any other, so that its directory knows where it is.
vm::Result<bool> ThreadPlacer::place(vm::Thread& thread, vm::Handle javaThread, size_t stackBytes) {
  bool isPlaced = isProgramThread || runsProgramCode || thread.isProxy || vm::isWorker();
  if (!isPlaced && !gc::isShared(javaThread.get())) return false;
  int32_t node = isPlaced ? FERRY_TRY(chooseNode(thread, javaThread, nextPlace)) : kService;
  vm::markStarted(thread, javaThread);
  vm::Parcel parcel;
  parcel.put(javaThread);
  Writer order;
  order.number(stackBytes);
  order.number(node != kService ? 1 : 0);
  order.number(vm::thisNode());
  order.number(thread.id());
  parcel.bytes = std::move(order.bytes);
  std::unique_lock lock(mutex_);
  outcomes_[thread.id()].reset();
  lock.unlock();
  heap_.startThread(javaThread, node == kService ? kMaster : node, parcel);

  // Only the thread's node can tell whether its system allows another.
  waits_.await(thread);
  lock.lock();
  bool hasStarted = outcomes_.extract(thread.id()).mapped() == true;
  lock.unlock();
  if (hasStarted) return true;
  if (node != kService) noteRefusal(thread, node);
  return vm::refuseStart(thread, javaThread);
}

void ThreadPlacer::start(UnitId id, const vm::Parcel& parcel) {
  Reader order(parcel.bytes);
  auto stackBytes = order.number<size_t>();
  bool isOfProgram = order.number<bool>();
  Waiter starter{order.number<NodeId>(), order.number<ThreadId>()};
  require(parcel.objects.size() == 1 && starter.node < vm::nodeCount());
  {
    std::scoped_lock lock(mutex_);
    std::ranges::for_each(std::exchange(unwantedRoots_, {}), vm::releaseGlobalRoot);
    require(!residents_.contains(id));
    residents_[id].isOfProgram = isOfProgram;
  }
  Object** root = vm::newGlobalRoot(parcel.objects[0].get());
  auto report = [this, id, root, starter](bool isAttached) {
    if (isAttached) {
      vm::releaseGlobalRoot(root);
    } else {
      std::scoped_lock lock(mutex_);
      residents_.erase(id);
      unwantedRoots_.push_back(root);
    }
    sendOutcome(starter, isAttached);
  };
  if (!vm::launchJavaThread(vm::Handle(root), stackBytes, report)) report(/*isAttached=*/false);
}

// It is no message of the protocol, since it orders nothing, and since its sender may not be a thread of the VM.
void ThreadPlacer::sendOutcome(Waiter starter, bool hasStarted) {
  if (starter.node == vm::thisNode()) return takeOutcome(starter.thread, hasStarted);
  Writer frame = startFrame(FrameKind::StartOutcome);
  frame.number(starter.thread);
  frame.number(hasStarted ? 1 : 0);
  mesh_.send(starter.node, frame.bytes);
}

void ThreadPlacer::receiveOutcome(Reader in) {
  auto starter = in.number<ThreadId>();
  takeOutcome(starter, in.number<bool>());
}

void ThreadPlacer::takeOutcome(ThreadId starter, bool hasStarted) {
  std::scoped_lock lock(mutex_);
  auto outcome = outcomes_.find(starter);
  require(outcome != outcomes_.end() && !outcome->second.has_value());
  outcome->second = hasStarted;
  waits_.end(starter);
}

void ThreadPlacer::threadBegins(vm::Thread& thread) {
  if (!gc::isShared(thread.javaThread)) return;
  std::scoped_lock lock(mutex_);
  auto resident = residents_.find(idOf(thread.javaThread));
  if (resident == residents_.end()) return;
  resident->second.thread = &thread;
  isProgramThread = resident->second.isOfProgram;
  if (resident->second.wasUnparked) thread.signals().unpark.give();
}

void ThreadPlacer::threadEnds(vm::Thread& thread) {
  if (std::exchange(isProgramThread, false)) noteEnd(thread, vm::thisNode());
  std::scoped_lock lock(mutex_);
  if (gc::isShared(thread.javaThread)) residents_.erase(idOf(thread.javaThread));
}

bool ThreadPlacer::wakeIfHere(UnitId id, bool interrupts) {
  std::scoped_lock lock(mutex_);
  auto resident = residents_.find(id);
  if (resident == residents_.end()) return false;
  if (resident->second.thread == nullptr) {
    resident->second.wasUnparked = true;
  } else {
    vm::signalLocalThread(resident->second.thread->javaThread, interrupts);
  }
  return true;
}

void ThreadPlacer::report() {
  std::scoped_lock lock(mutex_);
  threadsPerNode.assign(started_);
}

}  // namespace ferry::dsm
