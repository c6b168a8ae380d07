#include "tools/cli/explore/child.h"

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <system_error>

#include "tools/cli/support/failure.h"
#include "vm/os/child_process.h"

namespace ferry::tools::explore {
namespace {

os::ChildProcess startRun(const Words& arguments, const Streams& streams) {
  Words words{std::filesystem::read_symlink("/proc/self/exe")};
  words.insert(words.end(), arguments.begin(), arguments.end());
  os::ChildOptions options{.redirections = {os::Redirection::fromFile(STDIN_FILENO, streams.input),
                                            os::Redirection::toFile(STDOUT_FILENO, streams.output),
                                            os::Redirection::toFile(STDERR_FILENO, streams.errors)},
                           .keepsOtherDescriptors = true,
                           .hasOwnProcessGroup = true,  // So that its nodes and compilers can be ended with it.
                           .unblocksSignals = true,
                           .diesWithParent = true};
  try {
    return os::ChildProcess::spawn(words, options);
  } catch (const std::system_error& error) {
    failToStart("cannot start a run: {}", error.code().message());
  }
}

}  // namespace

Ending runChild(const Words& arguments, const Streams& streams, double limitSeconds) {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);

  auto began = std::chrono::steady_clock::now();
  os::ChildProcess child = startRun(arguments, streams);
  Ending ending;
  do {
    double left = std::max(limitSeconds - ending.seconds, 0.0);
    timespec wait{static_cast<time_t>(left), static_cast<long>(std::fmod(left, 1) * 1e9)};
    int number = sigtimedwait(&awaited, nullptr, &wait);
    ending.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (number > 0 && number != SIGCHLD) throw Interrupted();
    ending.hasTimedOut = number < 0 && ending.seconds >= limitSeconds;
    if (ending.hasTimedOut) child.kill();
  } while (!child.hasEnded());
  ending.status = child.wait().value_or(0);
  return ending;
}

}  // namespace ferry::tools::explore
