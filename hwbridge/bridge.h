// Attaches the emulated FPGA to a run: the platform's clock, the placement policy, and the mappings.
#pragma once

#include "hwbridge/mapping/settings.h"
#include "vm/runtime/options.h"

namespace ferry::hwbridge {

// Call before the runtime starts. Throws an InputError for whatever is wrong that needs no classes to tell.
void attach(Settings settings, vm::Options& options);

}  // namespace ferry::hwbridge
