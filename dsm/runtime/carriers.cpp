#include "dsm/runtime/carriers.h"

#include <fmt/format.h>

#include "dsm/runtime/channel_values.h"
#include "dsm/runtime/thread_placer.h"
#include "vm/calls/exceptions.h"
#include "vm/native/jni_invocation.h"
#include "vm/runtime/extension.h"
#include "vm/runtime/runtime.h"
#include "vm/threads/java_threads.h"

namespace ferry::dsm {
namespace {

using channels::Task;

constexpr int64_t kLingerNanos = 1'000'000'000;

constinit vm::KnownMethod beginCarrier{"ferry/ClusterExchange", "beginCarrier", "()V"};
constinit vm::KnownMethod handleMessage{"ferry/Service", "handle", "(Ljava/lang/Object;)Z"};
constinit vm::KnownMethod handleRefusal{"ferry/Service", "handleRefusal", "(J)Z"};
constinit vm::KnownMethod failService{"ferry/Service", "fail", "(Ljava/lang/Throwable;)Z"};
constinit vm::KnownMethod handleFault{"ferry/Fault", "handle", "(JLferry/Service;)V"};

thread_local const Task* currentTask = nullptr;

vm::Handle mainGroup(vm::Thread& /*thread*/) { return vm::mainThreadGroup(); }

vm::Result<void> becomeJavaThread(vm::Thread& thread, std::string_view name) {
  vm::HandleScope scope(thread);
  FERRY_TRY(vm::createJavaThread(thread, vm::callOnMaster<&mainGroup>(thread),
                                 fmt::format("{} on node {}", name, vm::thisNode()), /*daemon=*/true));
  for (vm::Extension* extension : vm::runConfig().extensions) extension->threadBegins(thread);
  ThreadPlacer::placeThreadsOfThisOne();
  FERRY_TRY(vm::call(thread, beginCarrier));
  return {};
}

// Returns whether a service has failed.
vm::Result<bool> carryOut(vm::Thread& thread, SharedHeap& heap, const Task& task) {
  vm::HandleScope scope(thread);
  vm::Handle service = handleOf(task.service.object);
  if (task.kind == Task::Kind::Message) {
    vm::Handle message = FERRY_TRY(toObject(thread, heap, task.message));
    return FERRY_TRY(vm::call(thread, handleMessage, {service, message})).primitive.i != 0;
  }
  if (task.kind == Task::Kind::Refusal) {
    return FERRY_TRY(vm::call(thread, handleRefusal, {service, static_cast<int64_t>(task.refusedBy)})).primitive.i != 0;
  }
  if (task.kind != Task::Kind::Lookups) {
    FERRY_TRY(vm::call(thread, handleFault, {static_cast<int64_t>(task.address), service}));
  }
  return false;
}

// Java catches what a handler throws, so this is for a lack of memory on the way there.
void failWithPendingError(vm::Thread& thread, const Task& task) {
  vm::HandleScope scope(thread);
  vm::Handle error = thread.takeException();
  if (task.isOfService()) static_cast<void>(vm::call(thread, failService, {handleOf(task.service.object), error}));
  thread.pendingException = nullptr;
}

}  // namespace

Carriers::Carriers(const channels::Config& config, ChannelPort& port)
    : port_(port), slots_{"Ferry Slot", config.slots} {}

const Task* Carriers::ownTask() { return currentTask; }

void Carriers::run(Task task) {
  Crew& crew = task.isOfService() ? slots_ : task.kind == Task::Kind::Lookups ? nameServer_ : faults_;
  if (!crew.idle.empty()) {
    Carrier& carrier = *crew.idle.back();
    crew.idle.pop_back();
    carrier.task = std::move(task);
    return port_.raise(carrier.hasTask);
  }
  crew.size++;
  auto carrier = std::make_shared<Carrier>();
  carrier->task = std::move(task);
  if (!vm::spawnOsThread(vm::runtime().options.stackBytes, [this, &crew, carrier] { work(crew, *carrier); })) {
    refuse(crew, std::move(carrier->task));
  }
}

void Carriers::work(Crew& crew, Carrier& self) {
  vm::Thread* attached = nullptr;
  try {
    attached = &vm::Thread::attach(vm::runtime().options.stackBytes);
  } catch (const std::bad_alloc&) {
    return refuse(crew, std::move(self.task));
  }
  vm::Thread& thread = *attached;
  self.hasTask.thread = thread.id();
  bool isReady = &crew == &nameServer_ || becomeJavaThread(thread, crew.name).ok();
  do {
    Task task = std::move(self.task);
    currentTask = &task;
    vm::Result<bool> outcome = isReady ? carryOut(thread, port_.heap(), task) : vm::Thrown{};
    bool hasFailed = !outcome.ok() || outcome.value();
    if (!outcome.ok()) failWithPendingError(thread, task);
    currentTask = nullptr;
    // It is idle before the Exchange hears of the end, so that it gets the next task itself.
    port_.step(thread, [&](channels::Exchange& exchange) {
      self.hasTask.isRaised = false;
      if (isReady) {
        crew.idle.push_back(&self);
      } else {
        crew.size--;
      }
      exchange.finish(task, hasFailed);
    });
  } while (isReady && awaitTask(thread, crew, self));
  if (thread.javaThread != nullptr) vm::endJavaThread(thread);
  thread.detach();
}

bool Carriers::awaitTask(vm::Thread& thread, Crew& crew, Carrier& self) {
  if (self.hasTask.isRaised || port_.await(thread, self.hasTask, vm::deadlineAfter(kLingerNanos))) return true;
  bool retires = false;
  port_.step(thread, [&](channels::Exchange& /*exchange*/) {
    retires = crew.size > crew.permanentSize && std::erase(crew.idle, &self) != 0;
    if (retires) crew.size--;
  });
  return !retires && port_.await(thread, self.hasTask);
}

void Carriers::refuse(Crew& crew, Task task) {
  std::scoped_lock lock(refusalMutex_);
  refused_.emplace_back(&crew, std::move(task));
  hasRefused_.give();
}

void Carriers::failRefusedTasks(vm::Thread& thread) {
  while (true) {
    {
      vm::BlockedScope blocked(thread);
      hasRefused_.take(vm::kForever);
    }
    std::unique_lock lock(refusalMutex_);
    auto tasks = std::exchange(refused_, {});
    lock.unlock();
    for (const auto& [crew, task] : tasks) {
      if (task.isOfService()) {
        bool isJavaThread = thread.javaThread != nullptr || becomeJavaThread(thread, crew->name).ok();
        if (isJavaThread) static_cast<void>(vm::throwOutOfMemory(thread, "unable to create a thread for the service"));
        failWithPendingError(thread, task);
      }
      port_.step(thread, [&](channels::Exchange& exchange) {
        crew->size--;
        exchange.finish(task, /*hasFailed=*/true);
      });
    }
  }
}

}  // namespace ferry::dsm
