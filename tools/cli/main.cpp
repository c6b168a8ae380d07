// The `vm` command: the one place where the parts of Ferry are wired together.
#include <fmt/format.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include <dlfcn.h>
#include "dsm/transport/error.h"
#include "hwbridge/bridge.h"
#include "hwbridge/manifest/input_error.h"
#include "hwbridge/profiler/profiler.h"
#include "hwbridge/profiler/timing.h"
#include "stdlib/launch.h"
#include "tools/cli/calibrate.h"
#include "tools/cli/commands/control_commands.h"
#include "tools/cli/commands/disassemble.h"
#include "tools/cli/commands/kernel_command.h"
#include "tools/cli/commands/verify.h"
#include "tools/cli/explore/explore.h"
#include "tools/cli/options/command_line.h"
#include "tools/cli/program/class_path.h"
#include "tools/cli/program/ferry_jar.h"
#include "tools/cli/program/jdk.h"
#include "tools/cli/program/program.h"
#include "tools/cli/report/report_command.h"
#include "tools/cli/support/failure.h"
#include "tools/cli/support/file_descriptors.h"
#include "vm/os/files.h"
#include "vm/runtime/runtime.h"

namespace ferry::tools {
namespace {

std::string libraryPath(const char* name) { return std::filesystem::path(ferryJarPath()).replace_filename(name); }

void findLibraries(RunCommand& command) {
  command.options.jdkHome = findJdk(command.target.jdk);
  command.options.jitLibraryPath = libraryPath("libferry-jit.so");
  command.options.quickJitLibraryPath = libraryPath("libferry-quick-jit.so");
  command.options.rtlLibraryPath = libraryPath("libferry-rtl.so");
  command.options.findFerryClass = readFerryClass;
}

stdlib::Program prepare(RunCommand& command) {
  for (const std::string& notice : command.notices) fmt::print(stderr, "{}\n", notice);
  if (!command.ignoredOptions.empty()) {
    fmt::print(stderr, "vm: warning: ignoring options that only HotSpot has: {}\n",
               fmt::join(command.ignoredOptions, " "));
  }
  findLibraries(command);
  stdlib::Program program = locateProgram(command, command.options.jdkHome);
  if (command.version.isWanted) program.versionStream = command.version.usesStdout ? stdout : stderr;
  command.hardware.program = command.target.name;
  command.hardware.listClasses = [path = program.classPath] { return listClasses(chooseClassPath(path)); };
  return program;
}

void attachFpga(RunCommand& command, vm::RunConfig& config) {
  if (!command.hardware.platform.empty()) hwbridge::attach(command.hardware, command.options, config);
}

// A write to a closed pipe, or past the size limit, is to fail: with an IOException in the program, and with a message
// for a report. Unlike SIG_IGN, a handler is not inherited by child processes.
void surviveFailedWrites() {
  for (int number : {SIGPIPE, SIGXFSZ}) std::signal(number, [](int /*number*/) {});
}

void prepareProcess(const RunCommand& command) {
  surviveFailedWrites();
  if (command.raisesOpenFileLimit) raiseOpenFileLimit();
}

int execute(RunCommand& command, vm::RunConfig& config) {
  prepareProcess(command);
  stdlib::Program program = prepare(command);
  attachFpga(command, config);
  if (!command.profileFile.empty()) hwbridge::attachProfiler(command.profileFile, command.options, config);
  if (!command.profileToTime.empty()) hwbridge::attachTiming(command.profileToTime, command.options, config);
  if (auto error = vm::startTracing(command.trace)) failToStart("{}", *error);
  if (auto error = vm::startStats(command.stats)) failToStart("{}", *error);
  stdlib::launch(command.options, config, program);
}

// Every node runs the same command line. The cluster's code is a library of its own, so `vm run` never loads it.
int execute(ClusterCommand& command, vm::RunConfig& config) {
  prepareProcess(command.run);
  findLibraries(command.run);
  command.cluster.launch.jdkHome = command.run.options.jdkHome;
  void* library = dlopen(libraryPath("libferry-dsm.so").c_str(), RTLD_NOW);
  void* join = library != nullptr ? dlsym(library, "ferryJoinCluster") : nullptr;
  if (join == nullptr) failToStart("cannot load the cluster's library: {}", dlerror());
  reinterpret_cast<decltype(&dsm::ferryJoinCluster)>(join)(command.cluster, config);
  if (!config.isWorker()) return execute(command.run, config);
  attachFpga(command.run, config);
  stdlib::launch(command.run.options, config, {});
}

int execute(CalibrateCommand& command) {
  calibrate(command, prepare(command.run));
  return 0;
}

int execute(ExploreCommand& command) { return explore::run(command, prepare(command.run).classPath); }

int execute(const ClassPathCommand& /*command*/) {
  std::puts(ferryJarPath().c_str());
  return 0;
}

int execute(const DisassembleCommand& command) {
  disassemble(command.target);
  return 0;
}

int execute(const VerifyCommand& command) { return verify(command); }

int execute(KernelCommand& command, vm::RunConfig& config) {
  return runKernelCommand(command.words, [&](const Target& target, hwbridge::GenerationOrder order) -> int {
    RunCommand run;
    run.target = target;
    prepareProcess(run);
    stdlib::Program program = prepare(run);
    program.kind = stdlib::Program::Kind::Library;
    if (target.isJar && target.classPath) program.classPath += ":" + join(chooseClassPath(target.classPath));
    order.listClasses = [&] { return listClasses(chooseClassPath(program.classPath)); };
    hwbridge::attachGenerator(std::move(order), config);
    stdlib::launch(run.options, config, program);
  });
}

int execute(const ControlCommand& command) {
  return command.isManager ? runManagerCommand(command.words) : runCtlCommand(command.words);
}

int execute(const ReportCommand& command) { return runReportCommand(command.words); }

int execute(const PrintCommand& command) {
  std::fputs(command.text.c_str(), stdout);
  return 0;
}

// The other commands run no program in this process.
int execute(auto& command, vm::RunConfig& /*config*/) { return execute(command); }

int report(const std::exception& error, int exitCode, const vm::RunConfig& config) {
  std::fprintf(stderr, "vm: %s\n", error.what());
  if (config.cluster != nullptr) vm::abandonStart(config, exitCode);  // Which sends the workers home.
  return exitCode;
}

}  // namespace
}  // namespace ferry::tools

int main(int argc, char** argv) {
  using namespace ferry::tools;
  reserveStandardDescriptors();
  std::signal(SIGCHLD, SIG_DFL);  // If it is inherited as ignored, javac and the other tools leave no status.
  ferry::vm::RunConfig config = ferry::vm::localRunConfig();
  try {
    std::vector<std::string> words(argv + 1, argv + argc);
    // A link named `java` serves the scripts that expect one.
    if (std::filesystem::path(argv[0]).filename() == "java") words.insert(words.begin(), "run");
    Command command = parseCommandLine(words);
    int exitCode = std::visit([&](auto& chosen) { return execute(chosen, config); }, command);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      failToStart("cannot write to standard output: {}", std::strerror(errno));
    }
    return exitCode;
  } catch (const Failure& failure) {
    return report(failure, failure.exitCode(), config);
  } catch (const ferry::hwbridge::InputError& error) {
    return report(error, kExitCannotStart, config);
  } catch (const ferry::dsm::ClusterUsageError& error) {
    return report(error, kExitWrongUsage, config);
  } catch (const ferry::dsm::ClusterError& error) {
    return report(error, kExitCannotStart, config);
  } catch (const ferry::os::FileError& error) {
    return report(error, kExitCannotStart, config);
  } catch (const std::filesystem::filesystem_error& error) {
    return report(error, kExitCannotStart, config);
  }
}
