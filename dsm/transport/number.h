// Numbers in options, host files and the environment.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace ferry::dsm {

// Empty unless all of the text is a decimal number within the bounds.
inline std::optional<unsigned> parseNumber(std::string_view text, unsigned least, unsigned most) {
  unsigned number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most) return std::nullopt;
  return number;
}

}  // namespace ferry::dsm
