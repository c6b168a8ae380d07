// The FPGA's slots. Each holds one kernel, serves one call at a time, and has a modelled clock of its own.
#pragma once

#include <string>

#include "vm/runtime/thread.h"

namespace ferry::hwbridge {

// Puts a finished call on the calling thread's clock, after any wait for a slot. Reconfiguration goes on no clock: it
// is added up apart, so that every result can be given with and without it. Returns whether there was one.
bool chargeKernelCall(const vm::Thread& thread, const std::string& kernel, double seconds);

}  // namespace ferry::hwbridge
