#include "tools/cli/program/jdk.h"

#include <cstdlib>
#include <fstream>

#include "tools/cli/program/jar.h"
#include "tools/cli/support/failure.h"
#include "tools/cli/support/files.h"

namespace ferry::tools {
namespace {

// Such as "17.0.9"; empty if the folder does not say.
std::string versionOf(const Path& home) {
  constexpr std::string_view kKey = "JAVA_VERSION=\"";
  std::ifstream release(home / "release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with(kKey)) return line.substr(kKey.size(), line.rfind('"') - kKey.size());
  }
  // Some packages, such as conda-forge's earlier ones, leave that file out.
  Path jar = home / "lib/jrt-fs.jar";
  std::error_code ignored;
  return std::filesystem::exists(jar, ignored) ? Jar(jar).manifestAttribute("Implementation-Version") : "";
}

// What keeps Ferry from using `home`; empty if nothing does.
std::string flawOf(const Path& home) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(home, ignored)) return "is not a directory";
  std::string version = versionOf(home);
  if (version.empty()) return "is not a JDK: it has no `release` file that names a version";
  if (std::strtol(version.c_str(), nullptr, 10) != 17) return "is Java " + version;
  for (const char* file : {"lib/modules", "lib/libjimage.so", "lib/libjava.so"}) {
    if (!std::filesystem::exists(home / file, ignored)) return fmt::format("is incomplete: it lacks {}", file);
  }
  return "";
}

}  // namespace

std::string findJdk(const std::string& requested) {
  Path home = requested;
  if (home.empty()) {
    const char* javaHome = std::getenv("JAVA_HOME");
    home = javaHome != nullptr && flawOf(javaHome).empty() ? javaHome : FERRY_DEFAULT_JDK;
  }
  if (std::string flaw = flawOf(home); !flaw.empty()) {
    failToStart("{} {}. Ferry needs JDK 17 (package openjdk-17-jdk-headless); name its home with --jdk=DIR",
                home.string(), flaw);
  }
  return std::filesystem::canonical(home);
}

}  // namespace ferry::tools
