// Small things that the writers of a kernel's files share.
#pragma once

#include <fmt/format.h>

#include <string>

#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

class Text {
 public:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }
  void add(const Text& other) { text_ += other.text_; }
  const std::string& str() const { return text_; }

 private:
  std::string text_;
};

// Java's name with only letters, digits and single underscores, or `otherwise` if none is left.
std::string identifierOf(std::string_view name, std::string_view otherwise);
// For a comment or a string: without what could end either.
std::string printable(std::string_view text);

// The kernel's port for an input.
std::string portOf(const Value& input);
// What holds an input or a variable.
std::string holderOf(const Value& value);
// "logic [31:0]"
std::string typeOf(unsigned bits);
std::string literal(unsigned bits, uint64_t value);

}  // namespace ferry::jit::rtl
