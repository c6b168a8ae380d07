#include "tools/class_path.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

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

ClassPath chooseClassPath(const std::optional<std::string>& option) {
  const char* variable = std::getenv("CLASSPATH");
  std::istringstream text(option.value_or(variable != nullptr ? variable : ".") + ":");
  ClassPath classPath;
  for (std::string entry; std::getline(text, entry, ':');) {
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

}  // namespace ferry::tools
