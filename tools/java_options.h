// The options of `java`, such as -Xmx64m and -ea:app..., whose spelling fits no parser of ordinary options.
#pragma once

#include <string>
#include <string_view>

#include "tools/command_line.h"

namespace ferry::tools {

extern const std::string_view kJavaOptionsHelp;

// For an option that is a single word with one dash. Throws a Failure if it is unknown or its value is wrong.
void applyJavaOption(const std::string& word, RunCommand& command);

}  // namespace ferry::tools
