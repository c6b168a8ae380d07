#include "hwbridge/emulation/emulator_process.h"

#include <fmt/format.h>
#include <poll.h>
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

#include "vm/os/files.h"

namespace ferry::hwbridge {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;
using std::chrono::steady_clock;

constexpr milliseconds kWatchInterval{10};

// Guards the set, and is held to start a process, to look for its end and to wait for it.
std::mutex mutex;
std::set<EmulatorProcess*> running;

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

EmulatorProcess::EmulatorProcess(const Command& command, std::string_view manifestText) {
  os::FileDescriptor memory = Mailbox::newMemory();
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::system_error(errno, std::generic_category(), "no socket");
  }
  socket_ = os::FileDescriptor(ends[0]);
  os::FileDescriptor emulatorsEnd(ends[1]);
  mailbox_.emplace(Side::Vm, memory.get());
  mailbox_->send(MessageKind::Open, manifestText);
  os::ChildOptions options{
      .redirections = {os::Redirection::copyOf(kEmulatorMemory, memory.get()),
                       os::Redirection::copyOf(kEmulatorSocket, emulatorsEnd.get()),
                       os::Redirection::copyOf(STDOUT_FILENO, STDERR_FILENO)},  // Standard output is the program's own.
      .hasOwnProcessGroup = true,  // This keeps Ctrl-C away, so that shutdown hooks can still call the kernel.
      .unblocksSignals = true};
  std::scoped_lock lock(mutex);
  child_.emplace(os::ChildProcess::spawn(command, options));
  running.insert(this);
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
  if (!child_->hasEnded()) poll(&closing, 1, kEmulatorGraceSeconds * 1000);
  child_->kill();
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
  std::scoped_lock lock(mutex);
  if (!child_->status()) return "ended its process";
  int status = *child_->status();
  if (WIFEXITED(status)) return fmt::format("exited with the status {}", WEXITSTATUS(status));
  int signal = WTERMSIG(status);
  const char* name = sigabbrev_np(signal);
  if (name == nullptr) return fmt::format("was ended by signal {}", signal);
  return fmt::format("crashed with SIG{}{}", name, likelyCauseOf(signal));
}

bool EmulatorProcess::hasEnded() {
  std::scoped_lock lock(mutex);
  return child_->hasEnded();
}

nanoseconds EmulatorProcess::processorTime() const {
  clockid_t clock = 0;
  timespec time = {};
  if (clock_getcpuclockid(child_->id(), &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

// The state follows the program's name, which is in parentheses. It is Z if only the first thread has ended.
bool EmulatorProcess::isAsleep() const {
  std::string status = os::contentOf(fmt::format("/proc/{}/stat", child_->id()));
  return status.find(") S ") != std::string::npos || status.find(") Z ") != std::string::npos;
}

}  // namespace ferry::hwbridge
