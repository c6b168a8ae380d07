#include "gc/base/assert.h"

#include <cstdio>
#include <cstdlib>

namespace ferry {

void fatal(const char* message, const char* file, int line) {
  std::fprintf(stderr, "vm: internal error at %s:%d: %s\n", file, line, message);
  std::abort();
}

}  // namespace ferry
