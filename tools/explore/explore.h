// `vm explore` runs a program in several ways, compares them, and recommends one.
#pragma once

#include <span>

#include "tools/command_line.h"

namespace ferry::tools::explore {

// The words follow the command's name. Throws a Failure if they are wrong.
Command parse(std::span<const std::string> words);

// `classPath` is where the program's classes were found. Returns the exit code.
int run(const ExploreCommand& command, const std::string& classPath);

}  // namespace ferry::tools::explore
