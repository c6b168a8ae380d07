// For LD_PRELOAD: a host whose monotonic clock gains 2% from when the process starts.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  constexpr int64_t kSecond = 1'000'000'000;
  auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (result != 0 || clock != CLOCK_MONOTONIC) return result;
  int64_t nanos = time->tv_sec * kSecond + time->tv_nsec;
  static const int64_t kFirstNanos = nanos;
  nanos += (nanos - kFirstNanos) / 50;
  *time = {.tv_sec = nanos / kSecond, .tv_nsec = nanos % kSecond};
  return 0;
}
