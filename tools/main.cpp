// The `vm` command: the one place where the parts of Ferry are wired together.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "stdlib/launch.h"
#include "tools/command_line.h"
#include "tools/disassemble.h"
#include "tools/failure.h"
#include "tools/jdk.h"
#include "tools/program.h"

namespace ferry::tools {
namespace {

// The build directory and an installed tree have the same shape.
std::string jitLibraryPath() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/libferry-jit.so";
}

void execute(RunCommand& command) {
  command.options.jdkHome = findJdk(command.target.jdk);
  command.options.jitLibraryPath = jitLibraryPath();
  stdlib::Program program = locateProgram(command, command.options.jdkHome);
  if (auto error = vm::startTracing(command.trace)) failToStart("{}", *error);
  if (auto error = vm::startStats(command.stats)) failToStart("{}", *error);
  stdlib::launch(command.options, program);
}

void execute(const DisassembleCommand& command) { disassemble(command.target); }

void execute(const PrintCommand& command) { std::fputs(command.text.c_str(), stdout); }

int report(const std::exception& error, int exitCode) {
  std::fprintf(stderr, "vm: %s\n", error.what());
  return exitCode;
}

}  // namespace
}  // namespace ferry::tools

int main(int argc, char** argv) {
  using namespace ferry::tools;
  try {
    Command command = parseCommandLine({argv + 1, argv + argc});
    std::visit([](auto& chosen) { execute(chosen); }, command);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      failToStart("cannot write to standard output: {}", std::strerror(errno));
    }
    return 0;
  } catch (const Failure& failure) {
    return report(failure, failure.exitCode());
  } catch (const std::filesystem::filesystem_error& error) {
    return report(error, kExitCannotStart);
  }
}
