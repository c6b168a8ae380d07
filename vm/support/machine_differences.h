// What the VM does differently as a node of a cluster whose machines may differ, so that a program cannot tell them
// apart. The cluster sets it.
#pragma once

#include <atomic>

namespace ferry::vm {

// How fast System.nanoTime advances, as a share of monotonicNanos. Waits are that much longer, so that none seems to
// the program to have ended early.
inline constinit std::atomic<double> nanoTimeRate = 1;

}  // namespace ferry::vm
