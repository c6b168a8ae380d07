#include "hwbridge/mapping/interceptor.h"

#include <fmt/ranges.h>

#include "hwbridge/model/clock.h"
#include "vm/runtime/collection.h"
#include "vm/support/events.h"

namespace ferry::hwbridge {
namespace {

// Where a method's calls go. Immutable, and never freed, since a call in flight may still use it.
struct Route {
  const char* why;
  Offload* offload = nullptr;
  std::string kernel = {};                  // Without an offload: one that is yet to be built, or could not be.
  std::optional<std::string> failure = {};  // Why not.
};

const Route kNeverMapped{"not mapped"};
const Route kRestored{"Mapping.restore"};

[[noreturn]] void refuseMisfit(const Manifest& manifest, std::span<vm::Method* const> overloads) {
  std::vector<std::string> signatures;
  for (const vm::Method* method : overloads) {
    if (manifest.signature.matches(method->descriptor())) {
      manifest.signaturePlace.refuse("the kernel uses `this`, but {} is static", method->qualifiedName());
    }
    signatures.push_back("`" + method->sourceSignature() + "`");
  }
  std::string nearMatch;
  for (const vm::Method* other : overloads.front()->holder->methods) {
    if (fits(manifest, *other)) nearMatch = fmt::format("; did you mean `{}`?", other->qualifiedName());
  }
  manifest.signaturePlace.refuse("the kernel's signature is `{}`, but the method is {}{}", manifest.signature.text(),
                                 fmt::join(signatures, " or "), nearMatch);
}

}  // namespace

class Interceptor::Entry final : public vm::Dispatcher {
 public:
  explicit Entry(Interceptor& owner) : owner_(owner) {}

  void follow(const Route& route) { route_ = &route; }
  bool isUnused() const { return !wasCalled_ && route_.load()->offload != nullptr; }

  vm::Slot dispatch(vm::Thread& thread, vm::Method& method, vm::Slot* arguments) override {
    // A Java body that is being compared with its kernel is the specification all the way down.
    if (OffTheClock::isActive()) return vm::invokeBody(thread, method, arguments);
    wasCalled_.store(true, std::memory_order_relaxed);
    const Route& route = prepare(thread, method, arguments);
    if (route.offload != nullptr) return route.offload->call(thread, arguments, route.why);
    if (route.failure) {
      reportFallback(method, route.kernel, *route.failure);
    } else if (vm::tracing(vm::Topic::Hw)) {
      vm::emit(vm::Topic::Hw, "call", method.holder->name,
               {{"method", method.name()}, {"on", "host"}, {"why", route.why}});
    }
    return vm::invokeBody(thread, method, arguments);
  }

 private:
  const Route& prepare(vm::Thread& thread, vm::Method& method, vm::Slot* arguments) {
    vm::PushedFrame frame(thread, vm::FrameKind::Arguments, method, arguments);
    if (!owner_.hints_.empty()) owner_.hints_.noteCall(thread, method, arguments);
    vm::collectIfRequested(thread);
    const Route* route = route_;
    if (route->offload == nullptr && !route->kernel.empty() && !route->failure) {
      route_.compare_exchange_strong(route, new Route(build(thread, method, *route)));
    }
    return *route_;
  }

  Route build(vm::Thread& thread, vm::Method& method, const Route& wanted) const {
    OffTheClock aside(thread);
    try {
      KernelChoice choice = owner_.catalog_.find(wanted.kernel);
      if (!fits(choice.manifest, method)) refuseMisfit(choice.manifest, std::array{&method});
      return {wanted.why, &owner_.offloadFor(thread, method, choice)};
    } catch (const InputError& error) {
      return {wanted.why, nullptr, wanted.kernel, error.what()};
    }
  }

  Interceptor& owner_;
  std::atomic<const Route*> route_ = &kNeverMapped;
  std::atomic<bool> wasCalled_ = false;
};

Interceptor::Interceptor(const Settings& settings, PlacementPolicy& policy, StandingHints& hints)
    : settings_(settings), policy_(policy), hints_(hints), catalog_(settings.kernelPath) {}

Interceptor::~Interceptor() = default;

Interceptor::Entry& Interceptor::entryOf(vm::Thread& thread, vm::Method& method) {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Entry>& entry = entries_[&method];
  if (entry == nullptr) entry = std::make_unique<Entry>(*this);
  lock.unlock();
  if (method.dispatcher != entry.get()) vm::setDispatcher(thread, method, entry.get());
  return *entry;
}

Offload& Interceptor::offloadFor(vm::Thread& thread, vm::Method& method, const KernelChoice& choice) {
  std::tuple key(&method, choice.manifest.file, choice.implementation);
  std::unique_lock lock(mutex_);
  if (auto known = offloads_.find(key); known != offloads_.end()) return *known->second;
  lock.unlock();
  Offload& made = Offload::create(thread, method, choice, settings_, policy_);
  lock.lock();
  return *offloads_.try_emplace(key, &made).first->second;
}

void Interceptor::map(vm::Thread& thread, vm::Class& type, std::string_view member, const std::string& kernel,
                      const char* why) {
  std::vector<vm::Method*> overloads = findNamedMethods(type, member);
  KernelChoice choice = catalog_.find(kernel);
  std::vector<std::pair<vm::Method*, Offload*>> built;
  for (vm::Method* method : overloads) {
    if (fits(choice.manifest, *method)) built.emplace_back(method, &offloadFor(thread, *method, choice));
  }
  if (built.empty()) refuseMisfit(choice.manifest, overloads);
  for (auto [method, offload] : built) entryOf(thread, *method).follow(*new Route{why, offload});
}

void Interceptor::restore(vm::Thread& thread, vm::Class& type, std::string_view member) {
  for (vm::Method* method : findNamedMethods(type, member)) {
    if (method->dispatcher != nullptr) entryOf(thread, *method).follow(kRestored);
  }
}

void Interceptor::mapAtFirstCall(vm::Thread& thread, vm::Method& method, std::string kernel) {
  entryOf(thread, method).follow(*new Route{"@Offload", nullptr, std::move(kernel)});
}

std::vector<std::string> Interceptor::unusedMappings() {
  std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [method, entry] : entries_) {
    if (entry->isUnused()) names.push_back(method->qualifiedName());
  }
  return names;
}

}  // namespace ferry::hwbridge
