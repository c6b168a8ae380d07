// Assertions are for Ferry's own bugs, and stay on in release builds.
#pragma once

namespace ferry {

// Prints the message and its origin to stderr, then aborts.
[[noreturn, gnu::cold]] void fatal(const char* message, const char* file = __builtin_FILE(),
                                   int line = __builtin_LINE());

}  // namespace ferry

#define FERRY_ASSERT(condition) \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() : ::ferry::fatal("assertion failed: " #condition))
