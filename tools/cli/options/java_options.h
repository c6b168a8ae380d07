// The options of `java`, such as -Xmx64m and -ea:app..., whose spelling fits no parser of ordinary options.
#pragma once

#include <string>
#include <string_view>

#include "tools/cli/options/command_line.h"
#include "tools/cli/options/word_stream.h"

namespace ferry::tools {

extern const std::string_view kJavaOptionsHelp;

// False if the option is not one of java's. One whose value is the next word takes that from `rest`. Throws a Failure
// if the value is wrong, or Ferry does not support the option.
bool applyJavaOption(const std::string& word, WordStream& rest, RunCommand& command);

}  // namespace ferry::tools
