// When each signal last reached a handler of the program. A cluster needs to know, so that the program hears only once
// of a signal that all nodes have got.
#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>

namespace ferry::vm {

// By signal number, on monotonicNanos' clock; 0 for never.
inline constinit std::array<std::atomic<int64_t>, NSIG> lastSignalNanos{};

}  // namespace ferry::vm
