#include "hwbridge/emulation/watchdog.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <ucontext.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <ctime>
#include <mutex>

#include "hwbridge/device/host.h"

namespace ferry::hwbridge {
namespace {

using std::chrono::nanoseconds;

constexpr nanoseconds kTick = std::chrono::milliseconds(20);

// The JDK uses SIGRTMAX - 2, and Java programs cannot name a real-time signal.
int tickSignal() { return SIGRTMAX - 3; }

struct Watch {
  const Progress& progress;
  Patience patience;
  uintptr_t codeStart;
  uintptr_t codeEnd;
  uint64_t steps = 0;
  nanoseconds stalled{};
  sigjmp_buf escape = {};
};

thread_local constinit std::atomic<Watch*> currentWatch = nullptr;

// The signal is not blocked while this runs, so a jump leaves the thread's mask as it was.
void onTick(int /*signal*/, siginfo_t* /*info*/, void* context) {
  Watch* watch = currentWatch;
  if (watch == nullptr) return;
  if (!watch->progress.isEvaluating() || watch->progress.steps() != watch->steps) {
    watch->steps = watch->progress.steps();
    watch->stalled = {};
    return;
  }
  watch->stalled += kTick;
  auto instruction = static_cast<uintptr_t>(static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
  bool isInDesign = watch->codeStart <= instruction && instruction < watch->codeEnd;
  if (isInDesign && watch->stalled > watch->patience.at(watch->progress)) siglongjmp(watch->escape, 1);
}

void installHandler() {
  struct sigaction action = {};
  action.sa_sigaction = onTick;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;
  sigaction(tickSignal(), &action, nullptr);
}

class ThreadTimer {
 public:
  ThreadTimer() {
    static std::once_flag installed;
    std::call_once(installed, installHandler);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, tickSignal());
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);  // The VM may have inherited any mask.
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = tickSignal();
    event._sigev_un._tid = gettid();  // This C library lacks the name that sigevent(7) gives it.
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) != 0) {
      throw KernelFault(fmt::format("there is no timer to watch the simulation with: {}", std::strerror(errno)));
    }
  }
  ThreadTimer(const ThreadTimer&) = delete;
  ThreadTimer& operator=(const ThreadTimer&) = delete;
  ~ThreadTimer() { timer_delete(timer_); }

  // Zero stops it.
  void tickEvery(nanoseconds interval) {
    itimerspec times{{0, interval.count()}, {0, interval.count()}};
    timer_settime(timer_, 0, &times, nullptr);
  }

 private:
  timer_t timer_ = {};
};

class WatchScope {
 public:
  WatchScope(ThreadTimer& timer, Watch& watch) : timer_(timer) {
    currentWatch = &watch;
    timer_.tickEvery(kTick);
  }
  WatchScope(const WatchScope&) = delete;
  WatchScope& operator=(const WatchScope&) = delete;
  ~WatchScope() {
    currentWatch = nullptr;
    timer_.tickEvery({});
  }

 private:
  ThreadTimer& timer_;
};

}  // namespace

bool runWatched(const std::function<void()>& work, void* code, const Progress& progress, Patience patience) {
  thread_local ThreadTimer timer;
  dl_find_object library = {};
  _dl_find_object(code, &library);
  Watch watch{progress, patience, reinterpret_cast<uintptr_t>(library.dlfo_map_start),
              reinterpret_cast<uintptr_t>(library.dlfo_map_end)};
  WatchScope scope(timer, watch);
  if (sigsetjmp(watch.escape, /*savemask=*/0) != 0) return false;
  work();
  return true;
}

}  // namespace ferry::hwbridge
