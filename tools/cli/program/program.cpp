#include "tools/cli/program/program.h"

#include <cstdlib>

#include "tools/cli/program/class_path.h"
#include "tools/cli/program/jar.h"
#include "tools/cli/program/source_cache.h"
#include "tools/cli/support/failure.h"
#include "tools/cli/support/files.h"
#include "vm/classfile/descriptor.h"

namespace ferry::tools {
namespace {

// A class, and the entry of the class path in which the class loader finds it.
struct LocatedClass {
  Path root;
  std::string name;
};

LocatedClass locateClassFile(const Path& file) {
  std::string name(readClass(file)->name);
  Path expected = name + ".class";
  std::optional<Path> root = packageRoot(folderOf(file) / file.filename(), expected);
  if (!root) {
    failToStart("{} holds the class {}, so its path must end in {}; move it there", file.string(), vm::dottedName(name),
                expected.string());
  }
  return {*root, vm::dottedName(name)};
}

}  // namespace

stdlib::Program locateProgram(const RunCommand& command, const std::string& jdkHome) {
  using Kind = stdlib::Program::Kind;
  const Target& target = command.target;
  if (command.version.isAll) return {Kind::None, {}, {}, {}};
  if (target.isModule) {
    bool hasClassPath = target.classPath || std::getenv("CLASSPATH") != nullptr;
    return {Kind::Module, target.name, hasClassPath ? join(chooseClassPath(target.classPath)) : "", command.arguments};
  }
  if (target.isJar) {
    Jar checked(target.name);
    return {Kind::Jar, target.name, target.name, command.arguments};
  }

  ClassPath classPath = chooseClassPath(target.classPath);
  std::string mainClass = target.name;
  if (target.name.ends_with(".java")) {
    CompiledSource compiled = compileCached(target.name, classPath, jdkHome, command.options.javaArguments);
    classPath.insert(classPath.begin(), compiled.classes);
    mainClass = compiled.mainClass;
  } else if (target.name.ends_with(".class")) {
    LocatedClass located = locateClassFile(target.name);
    classPath.insert(classPath.begin(), located.root);
    mainClass = located.name;
  }
  return {Kind::MainClass, mainClass, join(classPath), command.arguments};
}

}  // namespace ferry::tools
