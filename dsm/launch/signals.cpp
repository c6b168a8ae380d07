#include "dsm/launch/signals.h"

#include <unistd.h>

#include "vm/support/futex.h"
#include "vm/support/signal_log.h"

namespace ferry::dsm {
namespace {

std::array<std::atomic<bool>, NSIG> caught;

sigset_t setOfProgramSignals() {
  sigset_t set;
  sigemptyset(&set);
  for (int number : kProgramSignals) sigaddset(&set, number);
  return set;
}

}  // namespace

void catchProgramSignals() {
  for (int number : kProgramSignals) std::signal(number, [](int arrived) { caught[arrived] = true; });
  sigset_t set = setOfProgramSignals();
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

std::vector<int> takeCaughtSignals() {
  std::vector<int> numbers;
  for (int number : kProgramSignals) {
    if (caught[number].exchange(false)) numbers.push_back(number);
  }
  return numbers;
}

bool hasProgramGot(int number, int64_t sinceNanos) {
  int64_t lastNanos = vm::lastSignalNanos[number];
  return lastNanos != 0 && lastNanos >= sinceNanos;
}

bool doesProgramIgnore(int number) {
  struct sigaction current{};
  return sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_IGN;
}

void sendToProgram(int number) {
  vm::lastSignalNanos[number] = vm::monotonicNanos();  // The handler may run later, on another thread.
  kill(getpid(), number);
}

// Linux keeps a signal that is blocked, even if it is also ignored.
SignalShield::SignalShield() {
  sigset_t set = setOfProgramSignals();
  sigaddset(&set, SIGQUIT);
  pthread_sigmask(SIG_BLOCK, &set, &maskBefore_);
  for (size_t index = 0; index < kProgramSignals.size(); index++) {
    handlersBefore_[index] = std::signal(kProgramSignals[index], SIG_IGN);
  }
}

SignalShield::~SignalShield() {
  for (size_t index = 0; index < kProgramSignals.size(); index++) {
    std::signal(kProgramSignals[index], handlersBefore_[index]);
  }
  pthread_sigmask(SIG_SETMASK, &maskBefore_, nullptr);
}

}  // namespace ferry::dsm
