// Options that are written as text: in an @file, or in a variable such as JAVA_TOOL_OPTIONS. The syntax is java's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ferry::tools {

// With quotes, escapes inside them, continued lines and comments. Throws a Failure if the file cannot be read.
std::vector<std::string> readArgumentFile(const std::string& path);

// With quotes only. Throws a Failure, which names the variable, if one is not closed.
std::vector<std::string> splitVariable(std::string_view name, std::string_view text);

}  // namespace ferry::tools
