// Signals are for the program, and so for node 0. But a terminal, `timeout` and Slurm send them to every process of a
// job, and the others must stay for as long as the program's shutdown hooks need them.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <vector>

namespace ferry::dsm {

// Those that would end a process, and that users and schedulers send to a program.
inline constexpr std::array kProgramSignals = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2};

// From now on this process only notes them.
void catchProgramSignals();
// Those that have come since the last call.
std::vector<int> takeCaughtSignals();

// On node 0: whether the program has got the signal since then, on monotonicNanos' clock.
bool hasProgramGot(int number, int64_t sinceNanos);
bool doesProgramIgnore(int number);
void sendToProgram(int number);

// A child that is started while this exists has those signals both blocked and ignored, and SIGQUIT blocked.
// Blocking keeps a signal for a worker until it can note it. Ignoring also holds for an ssh that a shell script starts.
// This process gets its own signals afterwards. It must have only one thread.
class SignalShield {
 public:
  SignalShield();
  SignalShield(const SignalShield&) = delete;
  SignalShield& operator=(const SignalShield&) = delete;
  ~SignalShield();

 private:
  sigset_t maskBefore_{};
  std::array<sighandler_t, kProgramSignals.size()> handlersBefore_{};
};

}  // namespace ferry::dsm
