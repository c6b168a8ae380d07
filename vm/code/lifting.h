// Lifting a thread's Java frames off its stack, in the interpreter's form, and resuming them on another OS thread.
//
// Invariant: frames are lifted only at a *lift point*, where the newest has not begun its instruction, or is a call
// that has not begun, and only if no Pin lies among them. So the C++ frames between them own nothing, and can be
// dropped.
#pragma once

#include <optional>
#include <vector>

#include "vm/calls/calls.h"

namespace ferry::vm {

struct LiftedFrame {
  // In place of the bci of a call that has not begun. Only the newest frame can be one.
  static constexpr uint32_t kNotBegun = UINT32_MAX;

  Method* method;
  uint32_t bci;
  std::vector<Value> slots;  // The locals and then the operand stack; or the arguments.
  Handle lock = {};          // Of a synchronized method.
};

struct LiftedStack {
  std::vector<LiftedFrame> frames;  // The oldest first. Each but the last waits for the result of a call.
  // Compiled code has left out one entry of each of these monitors, which the interpreter will leave.
  std::vector<Handle> skippedLocks;
};

// At a lift point. This is a copy, and the thread may go on with its frames as they are. Nothing if they cannot be
// lifted now. May collect.
std::optional<LiftedStack> liftFrames(Thread& thread);

// Gives the frames to a thread that has none. It takes no monitors. Throws if their code cannot be prepared.
Result<void> pushLiftedFrames(Thread& thread, const std::vector<LiftedFrame>& frames);

// Runs what has been pushed. True if the oldest frame has returned or thrown, and false if the thread has moved.
bool runLiftedFrames(Thread& thread);

// True if the next lift point has work to do.
inline bool isLiftDue(const Thread& thread) {
  return thread.entryStackLimit.load(std::memory_order_relaxed) == UINTPTR_MAX ||
         thread.stopRequested.load(std::memory_order_relaxed) != 0;
}

void moveIfRequested(Thread& thread);
// For the end of a Pin that a thread may spend nearly all its time in.
void repeatPinnedRequest(Thread& thread);

// A lift point. If the thread moves, this does not return: runLiftedFrames does. May collect.
inline void offerToMove(Thread& thread) {
  if (isLiftDue(thread)) [[unlikely]] {
    moveIfRequested(thread);
  }
}

}  // namespace ferry::vm
