// Whatever keeps a job from starting is thrown as a ClusterError. The message names the cause and, if known, the fix.
#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace ferry::dsm {

struct ClusterError : std::runtime_error {
  template <typename... Arguments>
  explicit ClusterError(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

// The command line is at fault.
struct ClusterUsageError : ClusterError {
  using ClusterError::ClusterError;
};

}  // namespace ferry::dsm
