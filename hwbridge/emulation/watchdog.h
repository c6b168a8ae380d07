// Gets a thread out of a design that loops for ever within one evaluation.
//
// A timer on the thread's own processor time looks at the design's progress, so a busy machine changes nothing.
//
// Invariant: the jump starts only in the design's own code, never in the VM or the C library, which may hold a lock.
// It skips destructors, so the caller must neither use nor destroy the design afterwards.
#pragma once

#include <functional>

#include "hwbridge/device/runaway.h"

namespace ferry::hwbridge {

// Returns whether `work` has ended by itself. `code` is any address in the design's library. Throws a KernelFault if
// the system has no timer left.
bool runWatched(const std::function<void()>& work, void* code, const Progress& progress, Patience patience);

}  // namespace ferry::hwbridge
