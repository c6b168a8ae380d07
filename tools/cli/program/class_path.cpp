#include "tools/cli/program/class_path.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "tools/cli/program/jar.h"
#include "tools/cli/support/failure.h"
#include "vm/classfile/descriptor.h"

namespace ferry::tools {
namespace {

// As in `java`, a wildcard that finds no jar stays in the path, where it names nothing.
ClassPath expand(const std::string& entry) {
  if (entry != "*" && !entry.ends_with("/*")) return {entry};
  std::string prefix = entry.substr(0, entry.size() - 1);
  ClassPath jars;
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(prefix + ".", ignored)) {
    std::string name = file.path().filename();
    if (name.ends_with(".jar") || name.ends_with(".JAR")) jars.push_back(prefix + name);
  }
  std::ranges::sort(jars);
  return jars.empty() ? ClassPath{entry} : jars;
}

}  // namespace

ClassPath splitPath(const std::string& text) {
  std::istringstream entries(text + ":");
  ClassPath path;
  for (std::string entry; std::getline(entries, entry, ':');) path.push_back(entry);
  return path;
}

ClassPath chooseClassPath(const std::optional<std::string>& option) {
  const char* variable = std::getenv("CLASSPATH");
  ClassPath classPath;
  for (const std::string& entry : splitPath(option.value_or(variable != nullptr ? variable : "."))) {
    std::ranges::move(expand(entry), std::back_inserter(classPath));
  }
  return classPath;
}

std::string join(const ClassPath& classPath) {
  std::string text;
  for (const std::string& entry : classPath) text.append(entry).append(":");
  if (!text.empty()) text.pop_back();
  return text;
}

std::vector<std::string> listClasses(const ClassPath& classPath) {
  namespace fs = std::filesystem;
  constexpr size_t kMostFilesPerFolder = 50'000;  // The default class path is the working directory, whatever that is.
  std::vector<std::string> names;
  auto add = [&](fs::path file) { names.push_back(vm::dottedName(file.replace_extension().native())); };
  for (const std::string& entry : classPath) {
    fs::path root = entry.empty() ? "." : entry;
    std::error_code error;
    if (fs::is_regular_file(root, error)) {
      try {
        Jar(root).forEachClass([&](const std::string& name, const std::vector<uint8_t>& /*bytes*/) { add(name); });
      } catch (const Failure&) {
        continue;  // As the class loader passes over it.
      }
    }
    fs::recursive_directory_iterator file(root, fs::directory_options::skip_permission_denied, error);
    for (size_t count = 0; !error && file != end(file) && count < kMostFilesPerFolder; file.increment(error), count++) {
      if (file->path().extension() == ".class") add(file->path().lexically_relative(root));
    }
  }
  return names;
}

}  // namespace ferry::tools
