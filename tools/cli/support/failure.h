// Whatever stops a command before its Java program starts is thrown as a Failure, which main prints.
// The message names the cause and, where there is one, the fix.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace ferry::tools {

constexpr int kExitCannotStart = 1;
constexpr int kExitWrongUsage = 2;

class Failure : public std::runtime_error {
 public:
  Failure(int exitCode, const std::string& message) : std::runtime_error(message), exitCode_(exitCode) {}

  int exitCode() const { return exitCode_; }

 private:
  int exitCode_;
};

template <typename... Arguments>
[[noreturn]] void failToStart(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Failure(kExitCannotStart, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
[[noreturn]] void failUsage(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Failure(kExitWrongUsage, fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace ferry::tools
