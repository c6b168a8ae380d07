#include "dsm/launch/platform.h"

#include <fmt/core.h>
#include <gnu/libc-version.h>
#include <sys/platform/x86.h>

#include <filesystem>

namespace ferry::dsm {

// The C library chooses among its mathematical functions by these features, which GLIBC_TUNABLES can hide from it.
std::string describePlatform() {
  std::error_code hasNoTimeNamespaces;
  return fmt::format("glibc {} avx {} avx2 {} fma {} fma4 {} {}", gnu_get_libc_version(), CPU_FEATURE_ACTIVE(AVX),
                     CPU_FEATURE_ACTIVE(AVX2), CPU_FEATURE_ACTIVE(FMA), CPU_FEATURE_ACTIVE(FMA4),
                     std::filesystem::read_symlink("/proc/self/ns/time", hasNoTimeNamespaces).string());
}

}  // namespace ferry::dsm
