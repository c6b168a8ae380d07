// For the parsers that take a path.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <string_view>

#include "gc/base/assert.h"

namespace ferry {

// The path of a file that has this content until the next call.
inline std::string fileWith(std::string_view content) {
  static const int descriptor = memfd_create("input", MFD_CLOEXEC);
  FERRY_ASSERT(ftruncate(descriptor, 0) == 0);
  FERRY_ASSERT(pwrite(descriptor, content.data(), content.size(), 0) == std::ssize(content));
  return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace ferry
