// The one call that takes a process from a parsed command line to the end of its Java program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vm/runtime/options.h"

namespace ferry::stdlib {

struct Program {
  enum class Kind : uint8_t { MainClass, Jar };

  Kind kind = Kind::MainClass;
  std::string name;       // A class name as the user typed it, or the path of the jar.
  std::string classPath;  // The value of java.class.path, with each `dir/*` expanded. For a jar, the jar.
  std::vector<std::string> arguments;
};

// Boots the VM and the class library, runs the program, and ends the process with its exit code.
[[noreturn]] void launch(const vm::Options& options, const Program& program);

}  // namespace ferry::stdlib
