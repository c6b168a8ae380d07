// The monitors that a frame has entered, for the rare method that balancesMonitors cannot vouch for. Such a method is
// never compiled, so each of its frames ends in the interpreter, and no note outlives its frame.
//
// Each function takes the newest frame, with `pc` and `sp` saved.
#pragma once

#include "vm/threads/thread.h"

namespace ferry::vm {

// These two pop the object. The exit throws unless this frame has entered it.
Result<void> enterNotedMonitor(Thread& thread, InterpretedFrame& frame);
Result<void> exitNotedMonitor(Thread& thread, InterpretedFrame& frame);

// Before a return. Throws IllegalMonitorStateException if the frame holds any.
Result<void> checkNoNotedMonitors(Thread& thread, InterpretedFrame& frame);

// When an exception ends the frame. If it holds any, IllegalMonitorStateException takes the exception's place.
void releaseNotedMonitors(Thread& thread, InterpretedFrame& frame);

}  // namespace ferry::vm
