// Leaving compiled frames other than by their own return: unwinding them, and handing them to the interpreter.
#include <algorithm>
#include <cstring>

#include "vm/bytecode/monitor_balance.h"
#include "vm/calls/decoded_code.h"
#include "vm/code/compile_broker.h"
#include "vm/code/compiled_calls.h"
#include "vm/code/compiled_code.h"
#include "vm/heap/allocation.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/box_cache.h"
#include "vm/runtime/runtime.h"
#include "vm/threads/memory_faults.h"
#include "vm/threads/monitors.h"

namespace ferry::vm {
namespace {

// A site's counts leave out an instruction that would run again. If it throws instead, it has run.
void settleCounts(Thread& thread, const SiteState& state) {
  if (!runConfig().barriers.counts) return;
  thread.counts.bytecodes += state.uncounted.bytecodes + (thread.hasException() && !state.completesWith ? 1 : 0);
  thread.counts.reads += state.uncounted.reads;
  thread.counts.writes += state.uncounted.writes;
}

class FrameRebuilder {
 public:
  FrameRebuilder(Thread& thread, const CompiledFrame& frame, const SiteState& state)
      : thread_(thread), frame_(frame), state_(state) {}

  // The compiled frame is still on the stack meanwhile, so a collection keeps its slots up to date.
  Result<void> allocateEliminatedObjects() {
    std::vector<bool> isNew;
    for (const EliminatedObject& object : state_.eliminated) {
      Handle made = object.isBox ? findCachedBox(object) : Handle();
      isNew.push_back(!made);
      objects_.push_back(made ? made : FERRY_TRY(allocate(object)));
    }
    gc::Counts counted = thread_.counts;
    for (size_t index = 0; index < objects_.size(); index++) {
      const EliminatedObject& object = state_.eliminated[index];
      if (!isNew[index]) continue;
      for (const StateValue& field : object.fields) {
        heap::storeSlot(thread_, objects_[index], field.destination, field.type, read(field));
      }
      for (uint32_t depth = 0; depth < object.lockDepth; depth++) monitorEnter(thread_, objects_[index]);
    }
    thread_.counts = counted;
    return {};
  }

  // Never collects.
  InterpretedFrame& pushFrames() {
    Slot* locals = thread_.javaStackTop;
    InterpretedFrame* frame = nullptr;
    for (const Scope& scope : state_.scopes) {
      DecodedCode& code = *scope.method->decoded;
      std::fill_n(locals, code.frameSlots, Slot{});
      frame = reinterpret_cast<InterpretedFrame*>(locals + code.maxLocals);
      frame->caller = thread_.topFrame;
      frame->kind = FrameKind::Interpreted;
      frame->returnsToNative = &scope == &state_.scopes.front();
      frame->method = scope.method;
      frame->locals = locals;
      frame->pc = &code.at(scope.bci);
      frame->sp = frame->operands() + scope.stackDepth;
      for (const StateValue& value : scope.values) locals[value.destination] = read(value);
      if (scope.skippedLock) skippedLocks_.push_back(thread_.root(frame->lock));
      thread_.topFrame = frame;
      locals = frame->sp;
    }
    return *frame;
  }

  // For the synchronized methods that left the locking to a caller. May collect.
  void takeSkippedLocks() {
    for (Handle lock : skippedLocks_) monitorEnter(thread_, lock);
  }

  // For a frame that cannot be rebuilt, and so runs none of its handlers.
  void leaveMonitors(bool completes) {
    for (const Scope& scope : state_.scopes) {
      const Method& method = *scope.method;
      bool isPast = completes && &scope == &state_.scopes.back();
      uint32_t bci = isPast ? decodeBytecode(method.code().bytecode, scope.bci).nextBci : scope.bci;
      std::vector<std::vector<uint32_t>> monitors = localsOfHeldMonitors(method.holder->pool(), method.code(), bci);
      if (!scope.skippedLock) monitors.push_back({Scope::lockSlot(method)});
      for (const std::vector<uint32_t>& slots : monitors) {
        auto lock = std::ranges::find_first_of(scope.values, slots, {}, &StateValue::destination);
        // An object that was never made was never locked.
        if (lock == scope.values.end() || lock->source == StateValue::Source::Eliminated) continue;
        tryExitMonitor(thread_, read(*lock).ref);
      }
    }
  }

 private:
  // The likeliest cause of a deoptimisation with a full heap is the OutOfMemoryError itself, which the frame's
  // `finally` blocks must still see.
  Result<Handle> allocate(const EliminatedObject& object) {
    Class& type = *object.hub->type;
    thread_.mayOverdraw = true;
    Result<Handle> made =
        type.isArray() ? newArray(thread_, type, object.length) : allocateInstance(thread_, *object.hub);
    thread_.mayOverdraw = false;
    return made;
  }

  Handle findCachedBox(const EliminatedObject& box) {
    const StateValue& field = box.fields[0];
    int64_t value = field.type == BasicType::Int ? read(field).i : read(field).l;
    const Field& cache = *findBoxCache(*box.hub->type);
    Handle boxes = heap::load<Handle>(thread_, cache.holder->statics(), cache.offset);
    bool isCached = value >= kLowestCachedBox && value < kLowestCachedBox + heap::length(boxes);
    return isCached ? heap::loadElement<Handle>(thread_, boxes, value - kLowestCachedBox) : Handle();
  }

  Slot read(const StateValue& value) const {
    switch (value.source) {
      case StateValue::Source::Constant: return {.bits = value.payload};
      case StateValue::Source::Root: return {.ref = *pointerAt<Object*>(value.payload)};
      case StateValue::Source::Eliminated: return {.ref = objects_[value.payload].get()};
      case StateValue::Source::Machine: break;
    }
    const MachineLocation& location = state_.locations[value.payload];
    if (location.base == MachineLocation::Base::Constant) return {.l = location.offset};
    Slot slot;
    std::memcpy(&slot.bits, pointerAt<void>(location.addressIn(frame_.link)), location.bytes);
    return slot;
  }

  Thread& thread_;
  const CompiledFrame& frame_;
  const SiteState& state_;
  std::vector<Handle> objects_;
  std::vector<Handle> skippedLocks_;
};

}  // namespace

// Moves the newest run's link up to the first frame that has something to do about the pending exception.
extern "C" void ferryUnwind(Thread& thread) {
  auto& run = static_cast<CompiledFrames&>(*thread.topFrame);
  while (run.link->returnAddress != divertedReturnAddress()) {
    std::optional<CompiledFrame> frame = CompiledFrame::above(thread, run.link);
    if (!frame || frame->site.onException() == OnException::Return) return;
    if (frame->site.onException() == OnException::Deoptimize) return divertReturn(thread, run.link);
    if (runConfig().barriers.counts) settleCounts(thread, frame->site.state());
    run.link = run.link->caller;
  }
}

// Finishes the newest compiled frame in the interpreter. `returned` is the result of the call that it waited at.
extern "C" uint64_t ferryDeoptimize(Thread& thread, uint64_t returned) {
  auto& run = static_cast<CompiledFrames&>(*thread.topFrame);
  std::optional<CompiledFrame> found = CompiledFrame::above(thread, run.link);
  FERRY_ASSERT(found.has_value());
  SiteState state = found->site.state();
  settleCounts(thread, state);
  bool isPromoted = state.trapReason == TrapReason::Promotion && !found->code->isInvalid;
  if (!isPromoted) reportDeoptimization(*found->code, state, thread.hasException());
  Slot* stackTop = thread.javaStackTop;
  {
    HandleScope scope(thread);
    Slot result{.bits = returned};
    bool completes = state.completesWith && !thread.hasException();
    Handle reference = completes && state.completesWith == BasicType::Reference ? thread.root(result.ref) : Handle();
    FrameRebuilder rebuilder(thread, *found, state);
    bool rebuilt = rebuilder.allocateEliminatedObjects().ok();
    if (!rebuilt) rebuilder.leaveMonitors(completes);
    std::erase_if(thread.divertedReturns, [&](const DivertedReturn& entry) { return entry.link == run.link; });
    run.link = run.link->caller;
    // Without its objects the frame cannot go on, not even in a handler: the OutOfMemoryError goes to its caller.
    if (!rebuilt) return 0;
    InterpretedFrame& frame = rebuilder.pushFrames();
    if (completes) {
      *frame.sp = reference ? Slot{.ref = reference.get()} : result;
      frame.sp += slotCount(*state.completesWith);
      frame.pc++;
    }
    thread.javaStackTop = frame.sp;
    rebuilder.takeSkippedLocks();
    throwDeferredMemoryFault(thread);
  }
  auto& frame = static_cast<InterpretedFrame&>(*thread.topFrame);
  bool entersLoop = isPromoted && state.scopes.size() == 1 && !thread.hasException();
  CompiledCode* loop = entersLoop ? chooseLoopEntry(*frame.method, frame.pc->bci) : nullptr;
  if (loop != nullptr) thread.topFrame = frame.caller;
  Slot result = loop != nullptr ? enterCompiledLoop(thread, *loop, frame) : runtime().executor->resume(thread);
  thread.javaStackTop = stackTop;
  return result.bits;
}

}  // namespace ferry::vm
