// The program runs on a thread of its own, because only such a thread's stack can be sized by -Xss.
#include "stdlib/launch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "stdlib/boot.h"
#include "stdlib/entry_point.h"
#include "stdlib/native/natives.h"
#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/diagnostics/crash_report.h"
#include "vm/heap/heap_access.h"
#include "vm/interpreter/interpreter.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/loaded_classes.h"
#include "vm/runtime/cluster.h"
#include "vm/runtime/extension.h"
#include "vm/support/jdk_image.h"
#include "vm/threads/java_threads.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constinit KnownMethod runShutdownHooks{"java/lang/Shutdown", "shutdown", "()V"};
constinit KnownMethod startManagementAgent{"jdk/internal/agent/Agent", "startAgent", "()V"};
constinit KnownMethod printVersion{"java/lang/VersionProps", "print", "(Z)V"};

Options withProgramProperties(Options options, const Program& program) {
  std::string command = program.name;
  for (const std::string& argument : program.arguments) command += " " + argument;
  options.properties.emplace_back("java.class.path", program.classPath);
  options.properties.emplace_back("sun.java.command", std::move(command));
  if (program.kind == Program::Kind::Module) {
    options.properties.emplace_back("jdk.module.main", program.name.substr(0, program.name.find('/')));
  }
  return options;
}

// Runs no Java code: the library may be too broken to print anything.
[[noreturn]] void reportBootFailure(Thread& thread) {
  Handle error = thread.takeException();
  std::string message = "the JDK's class library failed to start: " + describeThrowable(thread, error);
  Handle cause = heap::load<Handle>(thread, error, known::throwableCause);
  if (cause && cause != error) message += ", caused by " + describeThrowable(thread, cause);
  for (CodePosition position : readBacktrace(thread, error)) {
    message +=
        fmt::format("\n  in {}, line {}", position.method->qualifiedName(), position.method->lineNumber(position.bci));
  }
  failToStart(message);
}

// The library's own JMX server, which -Dcom.sun.management.jmxremote and its kin ask for.
bool wantsManagementAgent(const Options& options) {
  return std::ranges::any_of(options.properties,
                             [](const auto& property) { return property.first.starts_with("com.sun.management"); });
}

Result<void> runMain(Thread& thread, const EntryPoint& entry) {
  FERRY_TRY(initialize(thread, *entry.mainClass));
  Value arguments[] = {entry.arguments};
  FERRY_TRY(call(thread, *entry.main, arguments));
  return {};
}

// "main" has ended by now, and others may have joined it, so the hooks are started by a thread with another name.
Result<void> shutDown(Thread& thread, Handle group) {
  FERRY_TRY(createJavaThread(thread, group, "DestroyJavaVM", /*daemon=*/false));
  FERRY_TRY(call(thread, runShutdownHooks));
  return {};
}

[[noreturn]] void showLibraryToExtensions(Thread& thread) {
  Result<Loader*> loader = findApplicationLoader(thread);
  if (!loader.ok()) reportBootFailure(thread);
  for (Extension* extension : runConfig().extensions) extension->programBegins(thread, *loader.value());
  exitProcess(0);
}

[[noreturn]] void run(const Options& options, const Program& program) {
  std::string error;
  std::unique_ptr<JdkImage> image = JdkImage::open(options.jdkHome, &error);
  if (image == nullptr) failToStart(error + "; name a complete JDK 17 with --jdk");
  NativeRegistry natives;
  bindAllNatives(natives);
  for (Extension* extension : runConfig().extensions) extension->bindNatives(natives);
  Thread& thread = startRuntime(
      {withProgramProperties(options, program), image.get(), &interpreter(), &natives, &verifyLoadedClass});
  openJdkLibraries();
  for (Extension* extension : runConfig().extensions) extension->runtimeBegins(thread);
  if (isWorker()) {
    beginProgram(thread);
    // The cluster starts threads here, until the master ends the job.
    for (thread.block();;) pause();
  }

  Result<Handle> mainGroup = bootLibrary(thread);
  if (!mainGroup.ok()) reportBootFailure(thread);
  // The agent says why it has failed.
  if (wantsManagementAgent(options) && !call(thread, startManagementAgent).ok()) exitProcess(1);
  if (program.versionStream != nullptr && !call(thread, printVersion, {program.versionStream == stderr}).ok()) {
    reportBootFailure(thread);
  }
  if (program.kind == Program::Kind::None) exitProcess(0);
  if (program.kind == Program::Kind::Library) showLibraryToExtensions(thread);
  Result<EntryPoint> entry = findEntryPoint(thread, program);
  if (!entry.ok()) reportBootFailure(thread);

  for (Extension* extension : runConfig().extensions) {
    extension->programBegins(thread, *entry.value().applicationLoader);
  }
  beginProgram(thread);
  int status = runMain(thread, entry.value()).ok() ? 0 : 1;
  endJavaThread(thread);
  awaitNonDaemonThreads(thread);
  // The program has ended, so a failure here, such as a full heap, leaves its status as it is.
  static_cast<void>(shutDown(thread, mainGroup.value()));
  exitProcess(status);
}

}  // namespace

void launch(const Options& options, const RunConfig& config, const Program& program) {
  reportCrashes();
  configureRuntime(options, config);
  if (!spawnOsThread(options.stackBytes, [&] { run(options, program); })) {
    failToStart("the system refused to start the main thread; lower -Xss, or raise the limit on threads");
  }
  for (;;) pause();
}

}  // namespace ferry::stdlib
