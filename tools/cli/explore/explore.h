// `vm explore` runs a program in several ways, compares them, and recommends one.
#pragma once

#include "tools/cli/options/command_line.h"

namespace ferry::tools::explore {

// `classPath` is where the program's classes were found. Returns the exit code.
int run(const ExploreCommand& command, const std::string& classPath);

}  // namespace ferry::tools::explore
