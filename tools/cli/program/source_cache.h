// Keeps the classes compiled from a .java file, so that only its first run pays for javac.
//
// A source, class path, module options and JDK together name an entry, which holds builds. A build's record lists what
// it was made from; it is written last, so a build that was interrupted has none and is never used.
//
// Invariant: a build never changes, and is never removed while a process that was handed it lives. Java loads
// classes lazily, so a running program needs its build however often the source is edited meanwhile.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/program/class_path.h"
#include "tools/cli/support/files.h"

namespace ferry::tools {

struct CompiledSource {
  Path classes;
  std::string mainClass;
};

// Those of `javaOptions` that concern modules reach javac too, as in `java Main.java`.
CompiledSource compileCached(const Path& source, const ClassPath& classPath, const Path& jdkHome,
                             const std::vector<std::string>& javaOptions = {});

}  // namespace ferry::tools
