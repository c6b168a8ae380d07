#include "tools/cli/explore/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>

#include "tools/cli/support/failure.h"

namespace ferry::tools::explore {
namespace {

constexpr int kExitNotRun = 127;

void redirect(int stream, const Path& file, int flags) {
  int opened = open(file.c_str(), flags | O_CLOEXEC, 0666);
  if (opened < 0 || dup2(opened, stream) < 0) _exit(kExitNotRun);
}

// The child has a process group of its own, so that its nodes and compilers can be ended with it.
[[noreturn]] void becomeChild(Words words, const Streams& streams) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  redirect(STDIN_FILENO, streams.input, O_RDONLY);
  redirect(STDOUT_FILENO, streams.output, O_WRONLY | O_CREAT | O_TRUNC);
  redirect(STDERR_FILENO, streams.errors, O_WRONLY | O_CREAT | O_TRUNC);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execv(arguments[0], arguments.data());
  _exit(kExitNotRun);
}

}  // namespace

Ending runChild(const Words& arguments, const Streams& streams, double limitSeconds) {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  Words words{std::filesystem::read_symlink("/proc/self/exe")};
  words.insert(words.end(), arguments.begin(), arguments.end());

  auto began = std::chrono::steady_clock::now();
  pid_t child = fork();
  if (child < 0) failToStart("cannot start a run: {}", std::strerror(errno));
  if (child == 0) becomeChild(std::move(words), streams);
  setpgid(child, child);  // Whichever comes first.
  Ending ending;
  for (bool hasEnded = false; !hasEnded;) {
    double left = std::max(limitSeconds - ending.seconds, 0.0);
    timespec wait{static_cast<time_t>(left), static_cast<long>(std::fmod(left, 1) * 1e9)};
    int number = sigtimedwait(&awaited, nullptr, &wait);
    ending.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    bool isInterrupted = number > 0 && number != SIGCHLD;
    ending.hasTimedOut = number < 0 && ending.seconds >= limitSeconds;
    bool mustEnd = isInterrupted || ending.hasTimedOut;
    if (mustEnd) kill(-child, SIGKILL);
    hasEnded = waitpid(child, &ending.status, mustEnd ? 0 : WNOHANG) != 0;
    if (isInterrupted) throw Interrupted();
  }
  return ending;
}

}  // namespace ferry::tools::explore
