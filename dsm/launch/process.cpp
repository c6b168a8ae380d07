#include "dsm/launch/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "dsm/launch/signals.h"
#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

char* asArgument(const std::string& text) { return const_cast<char*>(text.c_str()); }

}  // namespace

Process::Process(const Command& command) {
  std::array ends = {-1, -1};
  bool hasPipe = pipe2(ends.data(), O_CLOEXEC) == 0;
  os::FileDescriptor childsEnd(ends[0]);
  input_ = os::FileDescriptor(ends[1]);
  // The input is short enough to wait in the pipe.
  if (!hasPipe || write(input_.get(), command.input.data(), command.input.size()) < 0) {
    throw ClusterError("cannot make a pipe: {}", std::strerror(errno));
  }

  std::vector<char*> words(command.words.size() + 1);
  std::ranges::transform(command.words, words.begin(), asArgument);
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; variable++) variables.push_back(*variable);
  if (!command.variable.empty()) variables.push_back(asArgument(command.variable));
  variables.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, childsEnd.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, command.output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, command.output, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  signal(SIGCHLD, SIG_DFL);  // If it is inherited as ignored, children leave no status.
  SignalShield shield;
  int error = posix_spawnp(&id_, words.front(), &files, nullptr, words.data(), variables.data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw ClusterError("cannot run {}: {}", command.words.front(), std::strerror(error));
}

Process::Process(Process&& other) noexcept
    : id_(std::exchange(other.id_, 0)), input_(std::move(other.input_)), status_(other.status_) {}

Process::~Process() {
  if (id_ == 0 || status_) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::sendSignal(int number) const {
  if (!status_) kill(id_, number);
}

std::optional<int> Process::statusBy(std::chrono::steady_clock::time_point deadline) {
  for (int status = 0; !status_; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
    if (waitpid(id_, &status, WNOHANG) != 0) status_ = status;
    if (status_ || std::chrono::steady_clock::now() >= deadline) break;
  }
  return status_;
}

std::string describeStatus(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with code {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

}  // namespace ferry::dsm
