// posix_spawn copies no page tables and is safe among threads, so it starts whatever it can. It has no way to ask for
// death with the parent or to run a function, and there a forked child applies the same options to itself.

#include "vm/os/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace ferry::os {
namespace {

constexpr mode_t kNewFileMode = 0666;

// As exec takes them: pointers to `inherited` and into `words`, then a null one.
std::vector<char*> pointersTo(const std::vector<std::string>& words, char** inherited = nullptr) {
  std::vector<char*> pointers;
  for (; inherited != nullptr && *inherited != nullptr; inherited++) pointers.push_back(*inherited);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int firstDescriptorToClose(const ChildOptions& options) {
  int highest = STDERR_FILENO;
  for (const Redirection& redirection : options.redirections) highest = std::max(highest, redirection.target);
  return highest + 1;
}

sigset_t noSignals() {
  sigset_t none;
  sigemptyset(&none);
  return none;
}

pid_t spawnProgram(const std::vector<std::string>& command, const ChildOptions& options) {
  std::vector<char*> arguments = pointersTo(command);
  std::vector<char*> environment = pointersTo(options.variables, environ);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [target, source, file, flags] : options.redirections) {
    if (source >= 0) {
      posix_spawn_file_actions_adddup2(&actions, source, target);
    } else {
      posix_spawn_file_actions_addopen(&actions, target, file.c_str(), flags, kNewFileMode);
    }
  }
  if (!options.keepsOtherDescriptors)
    posix_spawn_file_actions_addclosefrom_np(&actions, firstDescriptorToClose(options));
  if (!options.workingFolder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.workingFolder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t mask = noSignals();
  posix_spawnattr_setsigmask(&attributes, &mask);
  int groupFlag = options.hasOwnProcessGroup ? POSIX_SPAWN_SETPGROUP : 0;
  int maskFlag = options.unblocksSignals ? POSIX_SPAWN_SETSIGMASK : 0;
  posix_spawnattr_setflags(&attributes, groupFlag | maskFlag);

  pid_t id = 0;
  int error = posix_spawnp(&id, arguments.front(), &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command.front());
  return id;
}

bool redirectOwn(const Redirection& redirection) {
  const auto& [target, source, file, flags] = redirection;
  int opened = source >= 0 ? source : open(file.c_str(), flags, kNewFileMode);
  if (opened == target) return fcntl(target, F_SETFD, 0) == 0;  // dup2 would leave it to be closed on exec.
  if (dup2(opened, target) < 0) return false;
  if (opened != source) close(opened);
  return true;
}

bool applyToSelf(const ChildOptions& options) {
  if (options.hasOwnProcessGroup) setpgid(0, 0);
  if (options.diesWithParent) prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t mask = noSignals();
  if (options.unblocksSignals) sigprocmask(SIG_SETMASK, &mask, nullptr);
  for (const std::string& variable : options.variables) putenv(const_cast<char*>(variable.c_str()));
  if (!std::ranges::all_of(options.redirections, redirectOwn)) return false;
  if (!options.keepsOtherDescriptors) closefrom(firstDescriptorToClose(options));
  return options.workingFolder.empty() || chdir(options.workingFolder.c_str()) == 0;
}

int waitStatusOf(const siginfo_t& end) {
  if (end.si_code == CLD_EXITED) return W_EXITCODE(end.si_status, 0);
  return W_EXITCODE(0, end.si_status) | (end.si_code == CLD_DUMPED ? WCOREFLAG : 0);
}

}  // namespace

Redirection Redirection::copyOf(int target, int source) { return {.target = target, .source = source}; }

Redirection Redirection::fromFile(int target, const std::filesystem::path& file) {
  return {.target = target, .file = file, .flags = O_RDONLY};
}

Redirection Redirection::toFile(int target, const std::filesystem::path& file) {
  return {.target = target, .file = file, .flags = O_WRONLY | O_CREAT | O_TRUNC};
}

ChildProcess ChildProcess::spawn(const std::vector<std::string>& command, const ChildOptions& options) {
  if (!options.diesWithParent) return {spawnProgram(command, options), options};
  auto runProgram = [&] {
    execvp(command.front().c_str(), pointersTo(command).data());
    _exit(kExitNotRun);
  };
  return fork(runProgram, options);
}

ChildProcess ChildProcess::fork(const std::function<void()>& body, const ChildOptions& options) {
  pid_t id = ::fork();
  if (id < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (id == 0) {
    if (!applyToSelf(options)) _exit(kExitNotRun);
    body();
    _exit(0);
  }
  // Both sides make the group, so that it exists whichever of them runs first.
  if (options.hasOwnProcessGroup) setpgid(id, id);
  return {id, options};
}

ChildProcess::ChildProcess(ChildProcess&& other) noexcept
    : id_(other.id_),
      hasOwnProcessGroup_(other.hasOwnProcessGroup_),
      isReaped_(std::exchange(other.isReaped_, true)),
      status_(other.status_) {}

bool ChildProcess::hasEnded() {
  if (isReaped_) return true;
  siginfo_t end = {};
  if (waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT) != 0) {
    isReaped_ = true;  // By the system, since SIGCHLD is ignored.
  } else if (end.si_pid != 0) {
    status_ = waitStatusOf(end);
  }
  return isReaped_ || status_.has_value();
}

std::optional<int> ChildProcess::wait() {
  int status = 0;
  if (!isReaped_ && TEMP_FAILURE_RETRY(waitpid(id_, &status, 0)) == id_) status_ = status;
  isReaped_ = true;
  return status_;
}

void ChildProcess::sendSignal(int number) {
  if (hasEnded() && isReaped_) return;
  ::kill(hasOwnProcessGroup_ ? -id_ : id_, number);
}

void ChildProcess::kill() {
  sendSignal(SIGKILL);
  wait();
}

}  // namespace ferry::os
