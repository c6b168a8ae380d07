// The interpreter's rarer work, kept out of its loop. Each function takes the newest frame with `pc` and `sp` saved,
// may collect, and leaves `sp` as the instruction does.
#pragma once

#include "vm/threads/thread.h"

namespace ferry::vm {

Result<void> pushUnboxedConstant(Thread& thread, InterpretedFrame& frame);
Result<void> accessField(Thread& thread, InterpretedFrame& frame);
Result<void> pushNewObject(Thread& thread, InterpretedFrame& frame);
Result<void> registerReceiversFinalizer(Thread& thread, InterpretedFrame& frame);
Result<void> pushNewArray(Thread& thread, InterpretedFrame& frame, int dimensions);

// Moves the frame to its handler for the pending exception, which it pushes. If there is none, releases the method's
// monitor and returns false.
bool catchException(Thread& thread, InterpretedFrame& frame);

}  // namespace ferry::vm
