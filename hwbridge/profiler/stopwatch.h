// Measures each call of one method, for `vm calibrate`: in wall time, or in bytecodes if the run counts them.
#pragma once

#include <array>
#include <atomic>

#include "hwbridge/mapping/names.h"
#include "vm/config/run_config.h"

namespace ferry::hwbridge {

// Plain data, so that it can lie in memory that is shared with the process that reads it.
struct CallLog {
  static constexpr size_t kMostCalls = size_t{1} << 22;

  std::atomic<size_t> calls;  // May pass kMostCalls.
  // Nanoseconds or bytecodes, in the order in which the calls ended. A recursive call is part of the outer one.
  std::array<uint64_t, kMostCalls> amounts;
};

// Call before the runtime starts. If there is no such method, the run ends with a message.
void attachStopwatch(std::string method, ClassLister listClasses, CallLog& log, vm::RunConfig& config);

}  // namespace ferry::hwbridge
