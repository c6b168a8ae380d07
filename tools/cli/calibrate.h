// `vm calibrate`: finds the host speed at which the model gives a method the time that it really takes, compiled.
#pragma once

#include "stdlib/launch.h"
#include "tools/cli/options/command_line.h"

namespace ferry::tools {

// Runs the program twice, each time in a child process, and prints a profile. Throws a Failure.
void calibrate(const CalibrateCommand& command, const stdlib::Program& program);

}  // namespace ferry::tools
