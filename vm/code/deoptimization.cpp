// Leaving compiled frames other than by their own return: unwinding them, and handing them to the interpreter.
#include "vm/calls/decoded_code.h"
#include "vm/code/compile_broker.h"
#include "vm/code/compiled_calls.h"
#include "vm/code/frame_rebuilder.h"
#include "vm/heap/barriers.h"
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

// Puts the newest compiled frame's interpreted frames in its place. False if it has been dropped instead.
bool replaceFrame(Thread& thread, const CompiledFrame& compiled, const SiteState& state, Slot result) {
  auto& run = static_cast<CompiledFrames&>(*thread.topFrame);
  HandleScope scope(thread);
  bool completes = state.completesWith && !thread.hasException();
  Handle reference = completes && state.completesWith == BasicType::Reference ? thread.root(result.ref) : Handle();
  FrameRebuilder rebuilder(thread, compiled, state);
  bool rebuilt = rebuilder.allocateEliminatedObjects().ok();
  if (!rebuilt) rebuilder.leaveMonitors(completes);
  std::erase_if(thread.divertedReturns, [&](const DivertedReturn& entry) { return entry.link == run.link; });
  run.link = run.link->caller;
  if (!rebuilt) return false;
  InterpretedFrame& frame = rebuilder.pushFrames();
  if (completes) completeInstruction(frame, *state.completesWith, reference ? Slot{.ref = reference.get()} : result);
  thread.javaStackTop = frame.sp;
  for (Handle lock : rebuilder.skippedLocks()) monitorEnter(thread, lock);
  throwDeferredMemoryFault(thread);
  return true;
}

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
  Slot* stackTop = thread.javaStackTop;
  bool entersLoop = false;
  {
    // The state does not outlast this block, since the rest of the function is dropped if the thread moves.
    SiteState state = found->site.state();
    settleCounts(thread, state);
    bool isPromoted = state.trapReason == TrapReason::Promotion && !found->code->isInvalid;
    if (!isPromoted) reportDeoptimization(*found->code, state, thread.hasException());
    // Without its objects the frame cannot go on, not even in a handler: the OutOfMemoryError goes to its caller.
    if (!replaceFrame(thread, *found, state, {.bits = returned})) return 0;
    entersLoop = isPromoted && state.scopes.size() == 1 && !thread.hasException();
  }
  auto& frame = static_cast<InterpretedFrame&>(*thread.topFrame);
  CompiledCode* loop = entersLoop ? chooseLoopEntry(*frame.method, frame.pc->bci) : nullptr;
  if (loop != nullptr) thread.topFrame = frame.caller;
  Slot result = loop != nullptr ? enterCompiledLoop(thread, *loop, frame) : runtime().executor->resume(thread);
  thread.javaStackTop = stackTop;
  return result.bits;
}

}  // namespace ferry::vm
