// Reduces each way of naming a program to the two that the JDK's launcher knows: a main class or a jar.
#pragma once

#include "stdlib/launch.h"
#include "tools/cli/options/command_line.h"

namespace ferry::tools {

// Compiles a source if need be. Throws a Failure if a file that the command names is missing or damaged.
stdlib::Program locateProgram(const RunCommand& command, const std::string& jdkHome);

}  // namespace ferry::tools
