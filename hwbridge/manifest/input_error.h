// What is wrong with a file or a name that the user gave. The message names the place, the cause and the fix.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ferry::hwbridge {

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw InputError(fmt::format(format, std::forward<Arguments>(arguments)...));
}

// A line of a file.
struct Place {
  std::string file;
  unsigned line = 1;

  template <typename... Arguments>
  [[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    hwbridge::refuse("{}:{}: {}", file, line, fmt::format(format, std::forward<Arguments>(arguments)...));
  }
};

// The end of a message about an unknown name: "; did you mean `x`?", or the choices if none is near, or nothing.
std::string suggestion(std::string_view given, const std::vector<std::string>& known);

}  // namespace ferry::hwbridge
