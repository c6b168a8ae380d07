// The little that must be known of a Java source before javac can be told how to compile it.
#pragma once

#include <string>
#include <string_view>

namespace ferry::tools {

struct SourceOutline {
  std::string package;     // Such as "a/b"; empty for the unnamed package.
  std::string firstType;   // The simple name of the first top-level type; empty if there is none.
  std::string publicType;  // Likewise for the public one.
};

// Accepts any text. Faults in it are for javac to report.
SourceOutline outlineOf(std::string_view source);

}  // namespace ferry::tools
