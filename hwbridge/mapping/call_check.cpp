#include "hwbridge/mapping/call_check.h"

#include "hwbridge/clock/body_times.h"
#include "hwbridge/device/kernel.h"
#include "hwbridge/mapping/hazards.h"
#include "vm/calls/exceptions.h"

namespace ferry::hwbridge {
namespace {

using vm::BasicType;

constinit vm::KnownClass virtualMachineError{"java/lang/VirtualMachineError"};

// By default the copies grow with the kernel's own work, so that small calls on a large heap stay cheap.
constexpr uint64_t kLeastCopiedBytes = 32 * kKiB;
constexpr uint64_t kCopiedBytesPerAccessedByte = 8;

// On a copy of the arguments, which the body may overwrite.
vm::Value callBody(vm::Thread& thread, vm::Method& method, const vm::Slot* arguments) {
  vm::Slot* copy = thread.javaStackTop;
  thread.javaStackTop = std::copy_n(arguments, method.argumentSlots, copy);
  vm::Slot result = vm::invokeBody(thread, method, copy);
  thread.javaStackTop = copy;
  if (thread.hasException()) return {};
  return method.returnType == BasicType::Reference ? vm::Value(thread.root(result.ref)) : vm::Value(result);
}

// The emulator and the copies have pushed out what a plain run would have in the processor's caches. The objects
// nearest to the arguments come last, so that they stay.
void warmCaches(HeldObjects& objects) {
  constexpr size_t kLineBytes = 64;
  for (size_t index = objects.size(); index-- > 0;) {
    const vm::Object* object = objects[index].object.get();
    const auto* bytes = reinterpret_cast<const volatile uint8_t*>(object);
    for (size_t offset = 0, end = object->sizeBytes(); offset < end; offset += kLineBytes) (void)bytes[offset];
  }
}

}  // namespace

// The body can write through these too, though the manifest may not name them.
void CallCheck::holdRoots() {
  int position = call_.method.is(vm::kStatic) ? 0 : -1;
  call_.method.forEachArgument([&](BasicType type, int slot) {
    std::string_view name =
        position < 0 ? std::string_view("this") : call_.manifest.signature.parameters[position].name;
    if (type == BasicType::Reference) objects_.hold(call_.arguments[slot].ref, name);
    position++;
  });
  for (const auto& [use, value] : statics_.entries()) objects_.hold(value.reference.get(), use->name);
}

void CallCheck::runBody(uint64_t bytesAccessedByKernel) {
  OffTheClock aside(thread_);
  objects_.stopTellingPolicy();
  statics_ = StaticValues(thread_, call_.statics);
  holdRoots();
  othersProgress_ = progressOfOtherThreads();
  if (call_.checking == Checking::Strict) {
    expectation_.copyReachable(UINT64_MAX, /*includesShared=*/true);
    if (profile().measuresHost()) warmCaches(objects_);
  } else {
    expectation_.copyReachable(kLeastCopiedBytes + kCopiedBytesPerAccessedByte * bytesAccessedByKernel,
                               /*includesShared=*/false);
  }
  hasRunBody_ = true;
  BodyRun run(thread_, call_.method);
  result_ = callBody(thread_, call_.method, call_.arguments);
  bodysWork_ = run.work();
  thrown_ = thread_.takeException();
}

std::optional<std::string> CallCheck::describeException() const {
  if (!thrown_) return std::nullopt;
  OffTheClock aside(thread_);
  return "Java threw " + vm::describeThrowable(thread_, thrown_);
}

Verdict CallCheck::judge(uint64_t kernelResult) {
  OffTheClock aside(thread_);
  if (std::optional<std::string> change = statics_.describeChange(thread_)) return {Verdict::Kind::Unfit, *change};
  if (std::optional<std::string> exception = describeException()) {
    // A full stack or heap says nothing about what the method computes.
    if (virtualMachineError.isSupertypeOf(vm::classOf(thrown_))) return {Verdict::Kind::Unfit, *exception};
    return differs("the kernel finished, but " + *exception);
  }

  BasicType type = call_.method.returnType;
  uint64_t javaResult = type == BasicType::Reference ? objects_.hold(result_.reference.get(), "result")
                                                     : normalised(result_.primitive.bits, type);
  Verdict verdict = addStressedRuns(compare(kernelResult, javaResult), javaResult);
  if (verdict.kind == Verdict::Kind::Differs) return differs(verdict.reason);
  if (acceptsKernelsNumbers()) {
    expectation_.storeApproximations();
    if (type != BasicType::Reference) result_ = vm::Slot{.bits = kernelResult};
  }
  return verdict;
}

Verdict CallCheck::compare(uint64_t kernelResult, uint64_t javaResult) {
  if (auto difference = expectation_.compare(call_.method.returnType, kernelResult, javaResult)) {
    return {Verdict::Kind::Differs, *difference};
  }
  std::optional<Expectation::Change> change = expectation_.findOtherChange();
  if (!change) return {Verdict::Kind::Agrees, {}};
  bool isBodysChange = !change->isShared && othersProgress_ && othersProgress_ == progressOfOtherThreads();
  return {isBodysChange ? Verdict::Kind::Differs : Verdict::Kind::Inconclusive, change->text};
}

Verdict CallCheck::addStressedRuns(Verdict modelled, uint64_t javaResult) {
  bool hasDiffered = modelled.kind == Verdict::Kind::Differs;
  // With such a call, a correct kernel's result depends on timing.
  if (stressedRuns_.empty() || findHazard(objects_, call_.manifest)) return modelled;
  for (StressedRun& run : stressedRuns_) {
    if (run.fault) return hasDiffered ? modelled : Verdict{Verdict::Kind::Differs, *run.fault};
    run.swapWrites(objects_);
    auto [kind, difference] = compare(run.result, javaResult);
    run.swapWrites(objects_);
    if (kind != Verdict::Kind::Differs || (hasDiffered && difference != modelled.reason)) continue;
    std::string located = run.describe(difference, expectation_.placeOfDifference());
    return {kind, hasDiffered ? located + ", and the same without them" : located};
  }
  return modelled;
}

Verdict CallCheck::differs(const std::string& difference) const {
  std::optional<std::string> hazard = findHazard(objects_, call_.manifest);
  return hazard ? Verdict{Verdict::Kind::Unfit, *hazard} : Verdict{Verdict::Kind::Differs, difference};
}

bool CallCheck::acceptsKernelsNumbers() const {
  return call_.checking != Checking::Strict && call_.requiredError.value_or(0) > 0 &&
         call_.manifest.capabilities.error > 0;
}

vm::Value CallCheck::finish() {
  thread_.pendingException = thrown_.get();
  return result_;
}

}  // namespace ferry::hwbridge
