#include "dsm/launch/process.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "dsm/launch/signals.h"
#include "dsm/transport/error.h"

namespace ferry::dsm {

Process::Process(const Command& command) : child_(start(command)) {}

os::ChildProcess Process::start(const Command& command) {
  std::array ends = {-1, -1};
  bool hasPipe = pipe2(ends.data(), O_CLOEXEC) == 0;
  os::FileDescriptor childsEnd(ends[0]);
  input_ = os::FileDescriptor(ends[1]);
  // The input is short enough to wait in the pipe.
  if (!hasPipe || write(input_.get(), command.input.data(), command.input.size()) < 0) {
    throw ClusterError("cannot make a pipe: {}", std::strerror(errno));
  }

  os::ChildOptions options{.redirections = {os::Redirection::copyOf(STDIN_FILENO, childsEnd.get()),
                                            os::Redirection::copyOf(STDOUT_FILENO, command.output),
                                            os::Redirection::copyOf(STDERR_FILENO, command.output)}};
  if (!command.variable.empty()) options.variables.push_back(command.variable);

  signal(SIGCHLD, SIG_DFL);  // If it is inherited as ignored, children leave no status.
  SignalShield shield;
  try {
    return os::ChildProcess::spawn(command.words, options);
  } catch (const std::system_error& error) {
    throw ClusterError("cannot run {}: {}", command.words.front(), error.code().message());
  }
}

std::optional<int> Process::statusBy(std::chrono::steady_clock::time_point deadline) {
  while (!child_.hasEnded()) {
    if (std::chrono::steady_clock::now() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return child_.wait().value_or(0);  // The program's native code may have ignored SIGCHLD since.
}

std::string describeStatus(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with code {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

}  // namespace ferry::dsm
