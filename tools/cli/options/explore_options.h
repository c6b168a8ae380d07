// The command line of `vm explore`. What is not its own goes to every run.
#pragma once

#include <span>

#include "tools/cli/options/command_line.h"

namespace ferry::tools::explore {

// The words follow the command's name. Throws a Failure if they are wrong.
Command parse(std::span<const std::string> words);

}  // namespace ferry::tools::explore
