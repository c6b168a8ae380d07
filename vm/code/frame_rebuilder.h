// Turns a compiled frame into the interpreted frames that it stands for. Deoptimisation and lifting both do that.
#pragma once

#include "vm/code/compiled_code.h"

namespace ferry::vm {

// Pushes a frame that stands before the instruction at `bci`, with all its slots zero. The method has been decoded.
InterpretedFrame& pushEmptyFrame(Thread& thread, Slot* locals, Method& method, uint32_t bci, size_t stackDepth);
// For a frame whose instruction has been carried out for it, and has taken its operands.
void completeInstruction(InterpretedFrame& frame, BasicType resultType, Slot result);

class FrameRebuilder {
 public:
  FrameRebuilder(Thread& thread, const CompiledFrame& frame, const SiteState& state)
      : thread_(thread), frame_(frame), state_(state) {}

  // The compiled frame is still on the stack meanwhile, so a collection keeps its slots up to date.
  Result<void> allocateEliminatedObjects();
  // Returns the newest. Never collects.
  InterpretedFrame& pushFrames();
  // After that: the monitors of the synchronized methods that left the locking to a caller.
  const std::vector<Handle>& skippedLocks() const { return skippedLocks_; }

  // For a frame that cannot be rebuilt, and so runs none of its handlers.
  void leaveMonitors(bool completes);

 private:
  Result<Handle> allocate(const EliminatedObject& object);
  Handle findCachedBox(const EliminatedObject& box);
  Slot read(const StateValue& value) const;

  Thread& thread_;
  const CompiledFrame& frame_;
  const SiteState& state_;
  std::vector<Handle> objects_;
  std::vector<Handle> skippedLocks_;
};

}  // namespace ferry::vm
