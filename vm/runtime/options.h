// What the command line decides. Fixed before the first class is loaded.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gc/base/address.h"
#include "vm/support/pattern.h"

namespace ferry::vm {

// Quick is Blocking without the optimising tier.
enum class JitMode : uint8_t { Background, Blocking, Quick, Off };

// One -ea or -da. A later rule overrides an earlier one that is as specific.
struct AssertionRule {
  bool enabled = true;
  // As typed after the colon: a class, "package..." or "..."; empty for all but the JDK's classes.
  std::string scope;
};

struct Options {
  std::string jdkHome;
  std::vector<std::pair<std::string, std::string>> properties;
  std::vector<AssertionRule> assertions;
  bool systemAssertions = false;
  bool verifiesClasses = true;
  std::vector<std::string> javaArguments;  // The options that `java` would take too, as they were typed.
  // The class file, if there is one, for a name in the package `ferry`, which the boot loader defines. Thread-safe.
  std::function<std::optional<std::vector<uint8_t>>(std::string_view name)> findFerryClass;

  size_t initialHeapBytes = 0;          // Zero leaves the choice to the plan.
  size_t maximumHeapBytes = 0;          // Zero means a quarter of the machine's memory.
  std::vector<size_t> deviceHeapBytes;  // What each memory beside the host's may hold.
  size_t stackBytes = kMiB;
  std::string plan = "generational";
  uint64_t gcStress = 0;  // From main on, collect after this many allocations; zero for never.

  JitMode jitMode = JitMode::Background;
  Pattern jitForce;
  Pattern jitPrint;
  std::string jitLibraryPath;
  std::string quickJitLibraryPath;
  std::string rtlLibraryPath;
  size_t codeCacheBytes = SIZE_MAX;
  bool writesPerfMap = false;

  bool count = false;  // Also makes hashes, salts and the points of collection the same in every run.
  bool census = false;
  std::optional<uint64_t> guardStressSeed;
};

}  // namespace ferry::vm
