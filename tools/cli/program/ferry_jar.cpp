#include "tools/cli/program/ferry_jar.h"

#include <cstdio>
#include <filesystem>

#include "tools/cli/program/jar.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools {

std::string ferryJarPath() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/ferry.jar";
}

std::optional<std::vector<uint8_t>> readFerryClass(std::string_view name) {
  try {
    return Jar(ferryJarPath()).read(std::string(name) + ".class");
  } catch (const Failure& failure) {
    std::fprintf(stderr, "vm: %s\n", failure.what());
    return std::nullopt;
  }
}

}  // namespace ferry::tools
