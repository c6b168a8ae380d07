// The one call that takes a process from a parsed command line to the end of its Java program.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "vm/runtime/options.h"

// Not included: the commands use this header, and their hidden visibility would hide runConfig() from the modules.
namespace ferry::vm {
struct RunConfig;
}

namespace ferry::stdlib {

struct Program {
  // Of a Library, no main method runs: the extensions get its class path, and then the process ends.
  enum class Kind : uint8_t { MainClass, Jar, Module, Library, None };

  Kind kind = Kind::MainClass;
  std::string name;       // A class name as the user typed it, the path of the jar, or MODULE[/CLASS].
  std::string classPath;  // The value of java.class.path, with each `dir/*` expanded. For a jar, the jar.
  std::vector<std::string> arguments;
  std::FILE* versionStream = nullptr;  // Where to print Java's version first, if anywhere: stdout or stderr.
};

// Boots the VM and the class library, runs the program, and ends the process with its exit code.
[[noreturn]] void launch(const vm::Options& options, const vm::RunConfig& config, const Program& program);

}  // namespace ferry::stdlib
