#include "hwbridge/mapping/offload.h"

#include <bit>
#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include "hwbridge/clock/processor_time.h"
#include "hwbridge/mapping/hazards.h"
#include "hwbridge/mmu/mmu.h"
#include "vm/heap/collection.h"
#include "vm/remote/remote_call.h"
#include "vm/runtime/runtime.h"
#include "vm/support/events.h"
#include "vm/support/stats.h"
#include "vm/threads/monitors.h"

namespace ferry::hwbridge {
namespace {

using vm::BasicType;

constexpr size_t kMostWarningsPerMethod = 10;

vm::Counter successes{"hw", "kernel_calls"};
vm::Counter nativeCalls{"hw", "native_calls"};
vm::Counter fallbacks{"hw", "fallbacks"};
vm::Counter cycles{"hw", "cycles"};
vm::Counter checkedCalls{"hw", "checked_calls"};
vm::Counter verifiedCalls{"hw", "verified_calls"};
vm::Counter mismatches{"hw", "mismatches"};

std::mutex mutex;
std::vector<const Offload*> allOffloads;
std::atomic<bool> verificationHasFailed = false;

void failVerification(vm::Thread& /*thread*/) { verificationHasFailed = true; }

// Each design needs a file of its own: waves.vcd, waves-2.vcd, and so on.
std::string nextWavesFile(const std::filesystem::path& given) {
  static std::atomic<int> designs = 0;
  int number = ++designs;
  if (number == 1) return given;
  return given.parent_path() / fmt::format("{}-{}{}", given.stem().string(), number, given.extension().string());
}

// With three digits, and never an exponent.
std::string factorText(double factor) {
  int decimals = factor > 0 ? 2 - static_cast<int>(std::floor(std::log10(factor))) : 0;
  return fmt::format("{:.{}f}x", factor, std::max(decimals, 0));
}

// Holds the monitor of a synchronized method while a kernel stands in for it.
class MethodLock {
 public:
  MethodLock(vm::Thread& thread, const vm::Method& method, const vm::Slot* arguments) : thread_(thread) {
    if (!method.is(vm::kSynchronized)) return;
    object_ = method.is(vm::kStatic) ? method.holder->mirror() : vm::Handle(&arguments[0].ref);
    vm::monitorEnter(thread, object_);
  }
  ~MethodLock() {
    if (object_) vm::tryExitMonitor(thread_, object_.get());
  }
  MethodLock(const MethodLock&) = delete;
  MethodLock& operator=(const MethodLock&) = delete;

 private:
  vm::Thread& thread_;
  vm::Handle object_;
};

}  // namespace

// A fault in a hot method would otherwise bury all other output.
void warn(const vm::Method& method, const std::string& text) {
  static std::map<const vm::Method*, std::set<std::string>> saidByMethod;
  std::scoped_lock lock(mutex);
  std::set<std::string>& said = saidByMethod[&method];
  if (said.size() == kMostWarningsPerMethod || !said.insert(text).second) return;
  fmt::print(stderr, "vm: warning: {}: {}\n", method.qualifiedName(), text);
  if (said.size() < kMostWarningsPerMethod) return;
  fmt::print(stderr, "vm: warning: {}: further warnings are left out; --stats counts them and --trace=hw lists them\n",
             method.qualifiedName());
}

void reportFallback(const vm::Method& method, std::string_view kernel, const std::string& reason) {
  fallbacks.add();
  warn(method, fmt::format("the Java body runs in place of the kernel {}: {}", kernel, reason));
  if (!vm::tracing(vm::Topic::Hw)) return;
  vm::emit(vm::Topic::Hw, "call", method.holder->name,
           {{"method", method.name()}, {"on", "host"}, {"kernel", kernel}, {"why", "fallback: " + reason}});
}

void reportOffloads() {
  std::scoped_lock lock(mutex);
  for (const Offload* offload : allOffloads) {
    if (std::string text = offload->describeSpeedUp(); !text.empty()) vm::addNote(text);
  }
  std::set<std::string> clocks;
  for (const Offload* offload : allOffloads) {
    if (const KernelClock* clock = offload->usedClock()) clocks.insert(clock->explanation);
  }
  for (const std::string& text : clocks) vm::addNote(text);
}

std::vector<std::string> assumptions() {
  std::scoped_lock lock(mutex);
  bool assumesClock = std::ranges::any_of(allOffloads, [](const Offload* offload) {
    return offload->usedClock() != nullptr && offload->usedClock()->basis == KernelClock::Basis::Assumed;
  });
  Profile platform = profile();
  if (assumesClock) std::ranges::find(platform.figures, "fpga.clock_mhz", &Profile::Figure::key)->source.clear();
  return platform.assumptions();
}

uint64_t kernelCalls() { return successes.value(); }

bool hasFailedVerification() { return verificationHasFailed; }

bool fits(const Manifest& manifest, const vm::Method& method) {
  return manifest.signature.matches(method.descriptor()) && !(manifest.needsReceiver() && method.is(vm::kStatic));
}

Offload& Offload::create(vm::Thread& thread, JavaBody& body, const KernelChoice& choice, const Settings& settings,
                         PlacementPolicy& policy) {
  auto* offload = new Offload(thread, body, choice, settings, policy);
  std::scoped_lock lock(mutex);
  allOffloads.push_back(offload);
  return *offload;
}

Offload::Offload(vm::Thread& thread, JavaBody& body, const KernelChoice& choice, const Settings& settings,
                 PlacementPolicy& policy)
    : body_(body),
      method_(body.method()),
      isNative_(choice.implementation == Implementation::Native),
      policy_(isNative_ ? noPolicy_ : policy),
      checking_(settings.checking),
      kernelName_(choice.name()),
      identity_(choice),
      inputs_(thread, choice.manifest, method_, settings.listClasses),
      resultType_(loadNamedType(thread, *method_.holder, vm::returnDescriptor(method_.descriptor()))) {
  KernelSettings kernelSettings;
  if (!settings.wavesFile.empty() && (isNative_ || choice.implementation == Implementation::Model)) {
    warn(method_, fmt::format("{} is a {}, which has no waves", kernelName_, isNative_ ? "native library" : "C model"));
  } else if (!settings.wavesFile.empty()) {
    kernelSettings.wavesFile = nextWavesFile(settings.wavesFile);
  }
  vm::BlockedScope blocked(thread);
  clock_ = KernelClock::of(choice, profile());
  kernel_.emplace(choice, inputs_.types(), kernelSettings);
  if (checking_ == Checking::Strict && choice.implementation == Implementation::Rtl) {
    stressTest_.emplace(choice, inputs_.types(), kernelSettings, settings.verifySeed);
  }
}

double Offload::secondsFor(double cycles) const {
  if (isNative_) return profile().measuresHost() ? 0 : cycles / profile().bytecodesPerSecond;
  return profile().dispatchSeconds + cycles / clock_.hertz;
}

double Offload::leastSeconds(uint64_t bytes) const {
  double rate = capabilities().bytesPerCycle;
  return secondsFor(capabilities().latencyCycles + (rate > 0 ? static_cast<double>(bytes) / rate : 0));
}

vm::Slot Offload::call(vm::Thread& thread, vm::Slot* arguments, Order order, SlotUse& slot, Report& report) {
  try {
    vm::PushedFrame frame(thread, vm::FrameKind::Arguments, method_, arguments);
    vm::HandleScope scope(thread);
    Call details{thread, arguments, order, slot, report};
    auto [result, fallback] = checking_ == Checking::None ? callTrusted(details) : callChecked(details);
    if (fallback) {
      countFallback(*fallback);
    } else {
      calls_.fetch_add(1, std::memory_order_relaxed);
      (isNative_ ? nativeCalls : successes).add();
      policy_.callEnded();
    }
    vm::collectIfRequested(thread);
    return method_.returnType == BasicType::Reference ? vm::Slot{.ref = result.reference.get()} : result.primitive;
  } catch (const KernelFault& fault) {
    countFallback(fault.what());
  }
  slot.giveBack();
  double began = modelledSeconds(thread);
  vm::Slot result = body_.call(thread, arguments).result;
  report.seconds += modelledSeconds(thread) - began;
  return result;
}

Offload::Ending Offload::callTrusted(const Call& call) {
  if (std::optional<std::string> write = staticUses(call.thread).describeAnyWrite()) throw KernelFault(*write);
  MethodLock lock(call.thread, method_, call.arguments);
  HeldObjects objects(call.thread, policy_);
  uint64_t result = run(call, objects, nullptr).result;
  objects.commitWrites();
  if (method_.returnType != BasicType::Reference) return {vm::Slot{.bits = result}, std::nullopt};
  return {result != 0 ? objects.find(result)->object : vm::Handle(), std::nullopt};
}

// The modelled time is the kernel's, with the body's only if the call turns out to be a fallback.
Offload::Ending Offload::callChecked(const Call& call) {
  vm::Thread& thread = call.thread;
  const StaticUses& statics = staticUses(thread);
  // A few calls must do for the speed-up. Code that an early profile has misled gets further chances.
  if (profile().measuresHost() && std::has_single_bit(verifiedCalls_.load())) body_.promote(thread);
  MethodLock lock(thread, method_, call.arguments);
  HeldObjects objects(thread, policy_);
  CallCheck check(thread,
                  {method_, call.arguments, kernel_->choice().manifest, statics, checking_, call.order.requiredError},
                  objects);
  try {
    ModelledRun done = run(call, objects, &check);
    if (stressTest_) check.alsoJudge(stressTest_->repeat(thread, objects, done));
    if (!check.hasRunBody()) check.runBody(done.accessedBytes);
    judge(call, check, done);
    return {check.finish(), std::nullopt};
  } catch (const KernelFault& fault) {
    if (!check.hasRunBody()) throw;
    body_.charge(thread, call.arguments, check.bodysWork());
    call.report.seconds += check.bodysWork().seconds;
    return {check.finish(), fault.what()};
  }
}

ModelledRun Offload::run(const Call& call, HeldObjects& objects, CallCheck* check) {
  vm::Thread& thread = call.thread;
  SlotUse& slot = call.slot;
  // First, so that a call that fails a precondition loads no kernel. Copying a List is part of a call's price.
  double copyingBegan = inputs_.copiesList() ? modelledSeconds(thread) : 0;
  std::vector<uint64_t> values = inputs_.evaluate(thread, call.arguments, objects);
  double copyingSeconds = inputs_.copiesList() ? modelledSeconds(thread) - copyingBegan : 0;
  if (!isNative_ && !slot.isTaken() && !slot.take(thread, identity_, SlotUse::Eviction::IfNeeded)) {
    call.report.lackedSlot = true;
    throw KernelFault(slot.refusal());
  }
  if (slot.hasReconfigured()) reconfigurations_++;
  Mmu mmu(thread, objects, policy_, /*onHost=*/isNative_, clock_.hertz);
  int64_t checkNanos = 0;
  if (isNative_ && check != nullptr) {
    // The body goes first, since arguments that make it throw could make the function crash.
    mmu.callBeforeNativeFunction([&] {
      int64_t beganNanos = processorNanos(thread);
      check->runBody(mmu.accessedBytes());
      checkNanos = processorNanos(thread) - beganNanos;
      if (std::optional<std::string> exception = check->describeException()) throw KernelFault(*exception);
    });
  }
  int64_t startNanos = vm::tracing(vm::Topic::Hw) ? vm::nanosSinceStart() : 0;
  double began = modelledSeconds(thread);
  bool isMeasured = isNative_ && profile().measuresHost();
  int64_t beganNanos = isMeasured ? processorNanos(thread) : 0;
  CallOutcome outcome = [&] {
    vm::BlockedScope blocked(thread);
    std::unique_lock turn = slot.awaitTurn();
    return kernel_->call(values, mmu, slot.where());
  }();

  double seconds =
      isMeasured ? static_cast<double>(processorNanos(thread) - beganNanos - checkNanos) / 1e9 * profile().hostSlowdown
                 : secondsFor(static_cast<double>(outcome.cycles));
  if (isNative_) {
    spend(Activity::Native, seconds);
    seconds = std::max(seconds, modelledSeconds(thread) - began);  // With its accesses to FPGA memory.
  } else {
    cycles.add(outcome.cycles);
    slot.charge(thread, seconds);
  }
  call.report.seconds = seconds + copyingSeconds;
  seconds_.fetch_add(seconds, std::memory_order_relaxed);
  if (outcome.deviceFailed) throw KernelFault(*outcome.fault + "; " + slot.reportFailure(thread));
  std::string device = vm::tracing(vm::Topic::Hw) ? slot.device() : "";
  uint32_t slotIndex = slot.where().index;
  slot.giveBack();
  if (outcome.fault) throw KernelFault(*outcome.fault);
  if (method_.returnType == BasicType::Reference) {
    objects.resolve(outcome.result, resultType_, [] { return "the result"; });
  }
  objects.checkWrites();
  if (check == nullptr) {
    if (std::optional<std::string> hazard = findHazard(objects, kernel_->choice().manifest)) throw KernelFault(*hazard);
  }

  if (vm::tracing(vm::Topic::Hw)) {
    vm::emit(vm::Topic::Hw, "call", method_.holder->name,
             {{"method", method_.name()},
              {"on", isNative_ ? "native" : "fpga"},
              {"kernel", kernelName_},
              {"why", call.order.why},
              {"cycles", outcome.cycles},
              {"link_bytes", mmu.linkBytes()},
              {"modelled_us", seconds * 1e6},
              {"modelled_end_us", modelledSeconds(thread) * 1e6},
              {"device", device},
              {"slot", slotIndex}},
             vm::nanosSinceStart() - startNanos);
  }
  return {std::move(values), outcome.result, outcome.cycles, mmu.accessedBytes()};
}

void Offload::judge(const Call& call, CallCheck& check, const ModelledRun& done) {
  checkedCalls.add();
  auto [kind, reason] = check.judge(done.result);
  if (kind == Verdict::Kind::Unfit) throw KernelFault(reason);
  if (kind == Verdict::Kind::Differs && stressTest_) {
    stressTest_->stop();
    reason = fmt::format("in call {}, {}", calls_ + fallbacks_ + 1, reason);
  }
  if (kind == Verdict::Kind::Differs) reportMismatch(call.thread, reason);
  const HostWork& java = check.bodysWork();
  if (java.isWarm && (checking_ == Checking::Strict || profile().measuresHost()))
    call.report.javaSeconds = java.seconds;
  if (checking_ != Checking::Strict) return;

  if (kind == Verdict::Kind::Inconclusive) {
    warn(method_,
         fmt::format("either another thread has written during a call, or the kernel {} leaves out a write: {}",
                     kernelName_, reason));
  }
  verifiedCalls.add();
  verifiedCalls_++;
  kernelSeconds_ += call.report.seconds;
  javaTimes_.add(java, done.accessedBytes);
}

// Threads that race here find the same.
const StaticUses& Offload::staticUses(vm::Thread& thread) {
  const StaticUses* known = staticUses_;
  if (known != nullptr) return *known;
  OffTheClock aside(thread);
  auto found = std::make_unique<const StaticUses>(thread, method_);
  return staticUses_.compare_exchange_strong(known, found.get()) ? *found.release() : *known;
}

void Offload::countFallback(const std::string& reason) {
  fallbacks_++;
  reportFallback(method_, kernelName_, reason);
}

void Offload::reportMismatch(vm::Thread& thread, const std::string& difference) {
  mismatches.add();
  if (checking_ == Checking::Strict && !verificationHasFailed) {
    // The master must know before this thread goes on, perhaps to end the program.
    if (vm::isWorker()) vm::callOnMaster<&failVerification>(thread);
    failVerification(thread);
  }
  warn(method_, fmt::format("Java's result is used, since the kernel {} differs from the Java body: {}", kernelName_,
                            difference));
  if (vm::tracing(vm::Topic::Hw)) {
    vm::emit(vm::Topic::Hw, "mismatch", method_.holder->name, {{"method", method_.name()}, {"first", difference}});
  }
}

std::string Offload::describeCounts() const {
  return fmt::format("calls={} fallbacks={} modelled_us={:.1f} reconfigurations={} kind={} error={:g}{}", calls_.load(),
                     fallbacks_.load(), seconds_ * 1e6, reconfigurations_.load(),
                     nameOf(kernel_->choice().implementation), capabilities().error,
                     isNative_ ? "" : fmt::format(" clock_mhz={:g} clock={}", clock_.hertz / 1e6, clock_.basisName()));
}

std::string Offload::describeSpeedUp() const {
  if (kernelSeconds_ == 0) return "";
  bool isSlowed = profile().measuresHost() && !runsAtFullSpeed(vm::runtime().options);
  std::optional<double> javaSeconds = javaTimes_.warmSeconds();
  if (isSlowed || !javaSeconds) {
    return fmt::format("There is no speed-up for {} on {}, since its Java body never ran as warm, optimised code. {}",
                       method_.qualifiedName(), kernelName_,
                       isSlowed ? "Drop the options that slow it down." : "Call it more often.");
  }
  double reconfiguring = static_cast<double>(reconfigurations_) * profile().reconfigurationSeconds;
  return fmt::format("In modelled time, {} on {} is {} as fast as in Java, or {} with reconfiguration.",
                     method_.qualifiedName(), kernelName_, factorText(*javaSeconds / kernelSeconds_),
                     factorText(*javaSeconds / (kernelSeconds_ + reconfiguring)));
}

}  // namespace ferry::hwbridge
