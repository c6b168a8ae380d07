#include "dsm/delegation/delegation_hooks.h"

#include <algorithm>
#include <deque>

#include "gc/object/side_record.h"
#include "vm/calls/calls.h"
#include "vm/heap/collection.h"
#include "vm/threads/java_threads.h"
#include "vm/threads/stack_walk.h"

namespace ferry::dsm {
namespace {

// println is about this far from its native.
constexpr int kFramesSearched = 16;
constexpr uint64_t kFirstWaitsToInstall = 16;
// Each removal makes the next installation wait this many times as long, since both discard compiled code.
constexpr uint64_t kBackOffFactor = 8;
constexpr uint32_t kCallsPerCheck = 1 << 14;
constexpr int64_t kUnusedNanos = 100'000'000;

}  // namespace

struct DelegationHooks::ClassHooks {
  enum class State : uint8_t { Absent, Changing, Installed };

  bool tryToChange(State from) { return state.compare_exchange_strong(from, State::Changing); }

  std::deque<Hook> hooks;
  std::atomic<State> state = State::Absent;
  std::atomic<uint64_t> waits = 0;
  std::atomic<uint64_t> waitsToInstall = kFirstWaitsToInstall;
  std::atomic<int64_t> lastUseNanos = 0;
};

// For all the methods of one class that have one effect.
class DelegationHooks::Hook final : public vm::Dispatcher {
 public:
  Hook(Handler& handler, ClassHooks& owner, Delegable delegable)
      : handler_(handler), owner_(owner), delegable_(delegable) {}

  bool suits(Delegable method) const {
    return method.family == delegable_.family && method.effect == delegable_.effect;
  }

  vm::Slot dispatch(vm::Thread& thread, vm::Method& method, vm::Slot* arguments) override {
    // Threads that call often count apart, and a count that is lost does no harm.
    std::atomic<uint32_t>& count = calls_[thread.id() % calls_.size()].count;
    uint32_t calls = count.load(std::memory_order_relaxed) + 1;
    count.store(calls, std::memory_order_relaxed);
    if (calls % kCallsPerCheck == 0) [[unlikely]] {
      vm::PushedFrame frame(thread, vm::FrameKind::Arguments, method, arguments);
      removeIfUnused(thread, *method.holder, owner_);
    }
    bool isShared = method.is(vm::kStatic) || gc::isShared(arguments[0].ref);
    return isShared ? handler_.handle(thread, method, delegable_, arguments)
                    : vm::invokeBody(thread, method, arguments);
  }

 private:
  struct alignas(64) Count {
    std::atomic<uint32_t> count = 0;
  };

  Handler& handler_;
  ClassHooks& owner_;
  const Delegable delegable_;
  std::array<Count, 8> calls_;
};

DelegationHooks::ClassHooks& DelegationHooks::hooksOf(const vm::Class& type) {
  std::scoped_lock lock(mutex_);
  ClassHooks*& hooks = classes_[type.id];
  if (hooks != nullptr) return *hooks;
  hooks = new ClassHooks;
  for (const vm::Method* method : type.methods) {
    std::optional<Delegable> delegable = findDelegable(*method);
    if (delegable && std::ranges::none_of(hooks->hooks, [&](const Hook& hook) { return hook.suits(*delegable); })) {
      hooks->hooks.emplace_back(handler_, *hooks, *delegable);
    }
  }
  return *hooks;
}

void DelegationHooks::noteWait(vm::Thread& thread) {
  int frames = 0;
  vm::Class* counted = nullptr;
  vm::walkStack(thread, [&](vm::CodePosition position) {
    vm::Method& method = *position.method;
    if (method.dispatcher == nullptr && method.holder != counted && findDelegable(method)) {
      counted = method.holder;
      ClassHooks& hooks = hooksOf(*counted);
      if (++hooks.waits >= hooks.waitsToInstall && hooks.tryToChange(ClassHooks::State::Absent)) {
        installSoon(*counted, hooks);
      }
    }
    return ++frames < kFramesSearched;
  });
}

// The thread that has waited is in the middle of an access, where it cannot stop the world.
void DelegationHooks::installSoon(vm::Class& type, ClassHooks& hooks) {
  vm::Object** keepsClass = vm::newGlobalRoot(type.mirror().get());
  bool hasStarted = vm::spawnOsThread(kMiB, [&type, &hooks, keepsClass] {
    try {
      vm::Thread& thread = vm::Thread::attach(kMiB);
      install(thread, type, hooks);
      vm::releaseGlobalRoot(keepsClass);
      thread.detach();
    } catch (const std::bad_alloc&) {
      hooks.state = ClassHooks::State::Absent;
    }
  });
  if (hasStarted) return;
  vm::releaseGlobalRoot(keepsClass);
  hooks.state = ClassHooks::State::Absent;
}

void DelegationHooks::noteUse(vm::Thread& thread, vm::Class& type) {
  ClassHooks& hooks = hooksOf(type);
  hooks.lastUseNanos = vm::monotonicNanos();
  if (hooks.tryToChange(ClassHooks::State::Absent)) install(thread, type, hooks);
}

void DelegationHooks::install(vm::Thread& thread, vm::Class& type, ClassHooks& hooks) {
  for (vm::Method* method : type.methods) {
    std::optional<Delegable> delegable = findDelegable(*method);
    if (!delegable || method->dispatcher != nullptr) continue;
    auto hook = std::ranges::find_if(hooks.hooks, [&](const Hook& each) { return each.suits(*delegable); });
    if (hook != hooks.hooks.end()) vm::setDispatcher(thread, *method, &*hook);
  }
  hooks.lastUseNanos = vm::monotonicNanos();
  hooks.state = ClassHooks::State::Installed;
}

void DelegationHooks::removeIfUnused(vm::Thread& thread, vm::Class& type, ClassHooks& hooks) {
  if (vm::monotonicNanos() - hooks.lastUseNanos < kUnusedNanos || !hooks.tryToChange(ClassHooks::State::Installed))
    return;
  for (vm::Method* method : type.methods) {
    if (std::ranges::any_of(hooks.hooks, [&](const Hook& hook) { return method->dispatcher == &hook; })) {
      vm::setDispatcher(thread, *method, nullptr);
    }
  }
  hooks.waits = 0;
  hooks.waitsToInstall = hooks.waitsToInstall * kBackOffFactor;
  hooks.state = ClassHooks::State::Absent;
}

}  // namespace ferry::dsm
