#include "hwbridge/mapping/call_check.h"

#include "hwbridge/device/kernel.h"
#include "hwbridge/mapping/hazards.h"
#include "hwbridge/mapping/verification.h"
#include "hwbridge/model/clock.h"
#include "vm/runtime/exceptions.h"

namespace ferry::hwbridge {
namespace {

using vm::BasicType;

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

// The body can write through these too, though the manifest may not name them.
void holdRoots(const CallToCheck& call, const StaticValues& statics, HeldObjects& objects) {
  int position = call.method.is(vm::kStatic) ? 0 : -1;
  call.method.forEachArgument([&](BasicType type, int slot) {
    std::string_view name = position < 0 ? std::string_view("this") : call.manifest.signature.parameters[position].name;
    if (type == BasicType::Reference) objects.hold(call.arguments[slot].ref, name);
    position++;
  });
  for (const auto& [use, value] : statics.entries()) objects.hold(value.reference.get(), use->name);
}

class Judge {
 public:
  // Before the body runs.
  Judge(vm::Thread& thread, const CallToCheck& call, HeldObjects& objects, const KernelRun& run)
      : thread_(thread),
        call_(call),
        objects_(objects),
        kernelResult_(run.result),
        statics_(thread, call.statics),
        expectation_(objects, {call.manifest.tolerance, call.manifest.capabilities.error, call.requiredError}) {
    objects.stopTellingPolicy();
    holdRoots(call, statics_, objects);
    progressBefore_ = progressOfOtherThreads();
    if (call.checking == Checking::Strict) {
      expectation_.copyReachable(UINT64_MAX, /*includesShared=*/true);
    } else {
      expectation_.copyReachable(kLeastCopiedBytes + kCopiedBytesPerAccessedByte * run.accessedBytes,
                                 /*includesShared=*/false);
    }
  }

  // Throws a KernelFault if there are too many objects to compare.
  CheckedCall judge(vm::Value result, vm::Handle thrown) {
    if (std::optional<std::string> change = statics_.describeChange(thread_)) return {result, Verdict::Unfit, *change};
    if (thrown) return differs(result, "the kernel finished, but Java threw " + vm::describeThrowable(thread_, thrown));
    if (std::optional<std::string> difference = compareResultAndWrites(result)) return differs(result, *difference);

    std::optional<Expectation::Change> change = expectation_.findOtherChange();
    bool ranAlone = change && progressBefore_ && progressBefore_ == progressOfOtherThreads();
    if (ranAlone && !change->isShared) return differs(result, change->text);
    if (acceptsKernelsNumbers()) result = takeKernelsNumbers(result);
    return change ? CheckedCall{result, Verdict::Inconclusive, change->text} : CheckedCall{result, Verdict::Agrees, {}};
  }

 private:
  std::optional<std::string> compareResultAndWrites(vm::Value result) {
    BasicType type = call_.method.returnType;
    uint64_t javaResult = type == BasicType::Reference ? objects_.hold(result.reference.get(), "result")
                                                       : normalised(result.primitive.bits, type);
    return expectation_.compare(type, kernelResult_, javaResult,
                                call_.manifest.result.kind == ResultSource::Kind::NewArray);
  }

  CheckedCall differs(vm::Value result, const std::string& difference) const {
    std::optional<std::string> hazard = findHazard(objects_);
    if (!hazard) return {result, Verdict::Differs, difference};
    return {result, Verdict::Unfit, *hazard};
  }

  bool acceptsKernelsNumbers() const {
    return call_.checking != Checking::Strict && call_.requiredError.value_or(0) > 0 &&
           call_.manifest.capabilities.error > 0;
  }

  vm::Value takeKernelsNumbers(vm::Value result) {
    expectation_.storeApproximations();
    return call_.method.returnType == BasicType::Reference ? result : vm::Slot{.bits = kernelResult_};
  }

  vm::Thread& thread_;
  const CallToCheck& call_;
  HeldObjects& objects_;
  uint64_t kernelResult_;
  StaticValues statics_;
  Expectation expectation_;
  std::optional<uint64_t> progressBefore_;
};

}  // namespace

CheckedCall checkCall(vm::Thread& thread, const CallToCheck& call, HeldObjects& objects, const KernelRun& run) {
  Judge judge(thread, call, objects, run);
  vm::Value result = callBody(thread, call.method, call.arguments);
  vm::Handle thrown = thread.takeException();
  CheckedCall checked{result, Verdict::Unfit, {}};
  try {
    checked = judge.judge(result, thrown);
  } catch (const KernelFault& fault) {  // The body has run, and must not run again.
    checked.reason = fault.what();
  }
  thread.pendingException = thrown.get();
  return checked;
}

}  // namespace ferry::hwbridge
