// Signals that Java code handles, such as Ctrl-C, whose handler runs the shutdown hooks; and SIGQUIT, for a thread
// dump.
//
// The C handler only counts the signal and wakes the dispatcher. That is a bare OS thread until the first signal
// comes, so a program that gets none pays for no Java thread.
#include <semaphore.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "stdlib/native/misc/misc.h"
#include "stdlib/native/misc/thread_snapshot.h"
#include "vm/calls/calls.h"
#include "vm/heap/strings.h"
#include "vm/native/jni_invocation.h"
#include "vm/support/futex.h"
#include "vm/support/signal_log.h"
#include "vm/threads/java_threads.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kSignal = "jdk/internal/misc/Signal";
constinit KnownMethod dispatch{kSignal, "dispatch", "(I)V"};

// How the library names handlers, beside C's own SIG_DFL, SIG_IGN and function addresses.
constexpr int64_t kJavaHandler = 2;
constexpr int64_t kRefused = -1;

constexpr size_t kDispatcherStackBytes = 256 * kKiB;

std::array<std::atomic<uint32_t>, NSIG> undelivered;
sem_t arrivals;

void noteSignal(int number) {
  int savedErrno = errno;
  lastSignalNanos[number] = monotonicNanos();
  undelivered[number]++;
  sem_post(&arrivals);
  errno = savedErrno;
}

int awaitSignal() {
  while (true) {
    if (sem_wait(&arrivals) != 0) continue;
    for (int number = 1; number < NSIG; number++) {
      if (undelivered[number] == 0) continue;
      undelivered[number]--;
      return number;
    }
  }
}

[[noreturn]] void dispatchSignals() {
  int number = awaitSignal();
  Thread& thread = Thread::attach(kDispatcherStackBytes);
  while (true) {
    HandleScope scope(thread);
    auto isJavaThread = [&] {
      return thread.javaThread != nullptr ||
             createJavaThread(thread, mainThreadGroup(), "Signal Dispatcher", true).ok();
    };
    if (number == SIGQUIT) {
      printThreadDump(thread);
    } else if (!isJavaThread() || !call(thread, dispatch, {number}).ok()) {
      // With no memory or thread to spare for its handler, Ctrl-C must still end the program.
      thread.pendingException = nullptr;
      if (number == SIGINT || number == SIGTERM || number == SIGHUP) exitProcess(128 + number);
    }
    BlockedScope blocked(thread);
    number = awaitSignal();
  }
}

bool startDispatcher() {
  static const bool started = spawnOsThread(kDispatcherStackBytes, dispatchSignals);
  return started;
}

// Returns the handler that was there, or SIG_ERR.
sighandler_t install(int number, sighandler_t handler) {
  struct sigaction wanted{};
  struct sigaction previous{};
  wanted.sa_handler = handler;
  wanted.sa_flags = SA_RESTART;
  return sigaction(number, &wanted, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

bool isIgnored(int number) {
  struct sigaction current{};
  return sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_IGN;
}

int32_t findSignal(Thread& thread, Handle name) {
  std::string wanted = toModifiedUtf8(thread, name);
  if (wanted == "IO") return SIGIO;
  if (wanted == "IOT") return SIGIOT;
  if (wanted == "CLD") return SIGCLD;
  for (int number = 1; number < NSIG; number++) {
    const char* abbreviation = sigabbrev_np(number);
    if (abbreviation != nullptr && wanted == abbreviation) return number;
  }
  return -1;
}

int64_t handleSignal(Thread& /*thread*/, int32_t number, int64_t handler) {
  // The library sets its first handlers while it boots, and a thread dump can be taken from then on.
  bool hasDispatcher = startDispatcher();
  // A handler that returns from one of these would only run the faulting instruction again.
  if (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE) return kRefused;
  if (number == SIGQUIT) return kRefused;
  // Under nohup, or in a shell's background, the program is meant not to hear these.
  if ((number == SIGINT || number == SIGTERM || number == SIGHUP) && isIgnored(number)) {
    return reinterpret_cast<int64_t>(SIG_IGN);
  }
  if (handler == kJavaHandler && !hasDispatcher) return kRefused;
  sighandler_t previous =
      install(number, handler == kJavaHandler ? noteSignal : reinterpret_cast<sighandler_t>(handler));
  if (previous == SIG_ERR) return kRefused;
  return previous == noteSignal ? kJavaHandler : reinterpret_cast<int64_t>(previous);
}

void raiseSignal(Thread& /*thread*/, int32_t number) { std::raise(number); }

}  // namespace

void bindSignal(NativeRegistry& natives) {
  sem_init(&arrivals, 0, 0);
  install(SIGQUIT, noteSignal);

  natives.bind<&findSignal>(kSignal, "findSignal0", "(Ljava/lang/String;)I", Site::Local);
  natives.bind<&handleSignal>(kSignal, "handle0", "(IJ)J", Site::Node0);
  natives.bind<&raiseSignal>(kSignal, "raise0", "(I)V", Site::Node0);
}

}  // namespace ferry::stdlib
