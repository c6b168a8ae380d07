// Compiles one source file, and the sources beside it that it uses, with the JDK's javac.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tools/cli/program/class_path.h"
#include "tools/cli/support/files.h"

namespace ferry::tools {

// All paths are absolute.
struct CompileRequest {
  Path jdkHome;
  Path source;
  ClassPath classPath;
  std::vector<std::string> moduleOptions;  // Each is one word, as in --add-modules=NAME.
};

struct Compilation {
  std::string mainClass;  // Dotted.
  std::set<Path> inputs;  // Every source, class file and jar that javac read, apart from the JDK's.
};

// Puts class files into `classes`, and files of no lasting use into `scratch`. Both folders exist and are empty.
// A compile error is a Failure that carries javac's messages.
Compilation compile(const CompileRequest& request, const Path& classes, const Path& scratch);

}  // namespace ferry::tools
