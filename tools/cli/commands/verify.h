// `vm verify`: the verifier on class files, without running anything.
#pragma once

#include "tools/cli/options/command_line.h"

namespace ferry::tools {

// Prints a line for each class that fails or cannot be checked, and then the totals. Returns the exit code.
int verify(const VerifyCommand& command);

}  // namespace ferry::tools
