// Attaches the emulated FPGA to a run: the platform's clock, the placement policy, and the mappings.
//
// With `--map Align.align=smith-waterman --placement=cost`, a call of Align.align passes through these folders:
//
//   mapping     intercepts the call, takes a slot on the FPGA, and computes the kernel's registers from the arguments
//   emulation   clocks the RTL, while the models in `bus` turn its AXI transfers into bursts
//   mmu         checks each burst against its array, buffers the writes, and charges the time to `clock`
//   placement   sees that the arrays would be cheaper in FPGA memory, and has the next collection move them
//   mapping     runs the Java body, and compares its effects with the kernel's
//
// Invariant: RTL and C models name objects by handles, and their writes stay in a buffer until they have finished. So
// objects may move during a call, and after a fault the Java body can run as if the kernel had not.
#pragma once

#include "hwbridge/mapping/settings.h"
#include "vm/config/run_config.h"
#include "vm/runtime/options.h"

namespace ferry::hwbridge {

// Call before the runtime starts. Throws an InputError for whatever is wrong that needs no classes to tell.
void attach(Settings settings, vm::Options& options, vm::RunConfig& config);

}  // namespace ferry::hwbridge
