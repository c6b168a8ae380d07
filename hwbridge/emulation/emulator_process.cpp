#include "hwbridge/emulation/emulator_process.h"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

namespace ferry::hwbridge {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;
using std::chrono::steady_clock;

constexpr milliseconds kWatchInterval{10};

// Guards the set, and is held to start a process, to look for its end and to wait for it.
std::mutex mutex;
std::set<EmulatorProcess*> running;

// Leaves the process to be waited for, so that its id stays its own. Nothing if it still runs.
std::optional<siginfo_t> endOf(pid_t id) {
  siginfo_t end = {};
  // Where SIGCHLD is ignored, a process leaves no status, and this fails.
  bool isGone = waitid(P_PID, id, &end, WEXITED | WNOHANG | WNOWAIT) != 0;
  return isGone || end.si_pid != 0 ? std::optional(end) : std::nullopt;
}

const char* likelyCauseOf(int signal) {
  switch (signal) {
    case SIGSEGV:
    case SIGBUS: return ", as after a wild pointer or a stack overflow";
    case SIGFPE: return ", as after a division by zero";
    case SIGABRT: return ", as after a failed assert() or a damaged heap";
    default: return "";
  }
}

// An emulator that prints then waits for the reader, such as a pager, through no fault of its own.
bool isStderrFull() {
  pollfd output{STDERR_FILENO, POLLOUT, 0};
  return poll(&output, 1, 0) == 0;
}

}  // namespace

EmulatorProcess::EmulatorProcess(Command command, std::string_view manifestText) {
  os::FileDescriptor memory = Mailbox::newMemory();
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::system_error(errno, std::generic_category(), "no socket");
  }
  socket_ = os::FileDescriptor(ends[0]);
  os::FileDescriptor emulatorsEnd(ends[1]);
  mailbox_.emplace(Side::Vm, memory.get());
  mailbox_->send(MessageKind::Open, manifestText);
  std::scoped_lock lock(mutex);
  spawn(std::move(command), memory.get(), emulatorsEnd.get());
  running.insert(this);
}

void EmulatorProcess::spawn(Command command, int memory, int socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, memory, kEmulatorMemory);
  posix_spawn_file_actions_adddup2(&actions, socket, kEmulatorSocket);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);  // That is the program's own.
  // The JDK's files are not closed on exec, and a copy of a pipe or a socket would keep it open.
  posix_spawn_file_actions_addclosefrom_np(&actions, kEmulatorSocket + 1);
  // A process group of its own keeps Ctrl-C away, so that shutdown hooks can still call the kernel.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  int error = posix_spawn(&id_, command[0].c_str(), &actions, &attributes, argumentsOf(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

EmulatorProcess::~EmulatorProcess() {
  std::scoped_lock lock(mutex);
  running.erase(this);
  end();
}

void EmulatorProcess::endAll() {
  mutex.lock();
  for (EmulatorProcess* process : running) process->end();
}

void EmulatorProcess::end() {
  // It writes out the waves before it ends itself.
  shutdown(socket_.get(), SHUT_WR);
  pollfd closing{socket_.get(), POLLRDHUP, 0};
  if (!endOf(id_)) poll(&closing, 1, kEmulatorGraceSeconds * 1000);
  std::optional<siginfo_t> status = endOf(id_);
  if (status && status->si_pid == 0) return;  // Its id may be another's by now.
  kill(-id_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
}

EmulatorProcess::Wait EmulatorProcess::await(Patience patience) {
  if (mailbox_->spin()) return Wait::Answered;
  std::optional<uint64_t> steps;
  nanoseconds used{};
  nanoseconds stalled{};
  for (auto before = steady_clock::now(); !mailbox_->sleep(kWatchInterval);) {
    if (hasEnded()) return Wait::Ended;
    // A longer interval means that the VM itself was held up.
    nanoseconds interval = std::min<nanoseconds>(steady_clock::now() - before, kWatchInterval);
    before = steady_clock::now();
    nanoseconds usedBefore = std::exchange(used, processorTime());
    if (steps != mailbox_->progress().steps()) {
      steps = mailbox_->progress().steps();
      stalled = {};
    } else if (isAsleep() && !isStderrFull()) {
      stalled += std::max(interval, used - usedBefore);
    } else {
      stalled += used - usedBefore;
    }
    if (stalled > patience.at(mailbox_->progress())) return Wait::Hung;
  }
  return Wait::Answered;
}

std::string EmulatorProcess::describeEnd() const {
  siginfo_t end = endOf(id_).value_or(siginfo_t{});
  if (end.si_pid == 0) return "ended its process";
  if (end.si_code == CLD_EXITED) return fmt::format("exited with the status {}", end.si_status);
  const char* name = sigabbrev_np(end.si_status);
  if (name == nullptr) return fmt::format("was ended by signal {}", end.si_status);
  return fmt::format("crashed with SIG{}{}", name, likelyCauseOf(end.si_status));
}

bool EmulatorProcess::hasEnded() const {
  std::scoped_lock lock(mutex);
  return endOf(id_).has_value();
}

nanoseconds EmulatorProcess::processorTime() const {
  clockid_t clock = 0;
  timespec time = {};
  if (clock_getcpuclockid(id_, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

// The state follows the program's name, which is in parentheses. It is Z if only the first thread has ended.
bool EmulatorProcess::isAsleep() const {
  std::string status = contentOf(fmt::format("/proc/{}/stat", id_));
  return status.find(") S ") != std::string::npos || status.find(") Z ") != std::string::npos;
}

}  // namespace ferry::hwbridge
