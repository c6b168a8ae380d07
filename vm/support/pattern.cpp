#include "vm/support/pattern.h"

#include <algorithm>

namespace ferry::vm {
namespace {

std::string dotted(std::string_view name) {
  std::string result(name);
  std::ranges::replace(result, '/', '.');
  return result;
}

std::string_view trimmed(std::string_view text) {
  size_t first = text.find_first_not_of(' ');
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(' ') - first + 1);
}

// Not fnmatch: `[` is part of an array class's name. Taking each literal piece at its earliest place loses no match.
bool matchesGlob(std::string_view glob, std::string_view text) {
  size_t star = glob.find('*');
  if (star == std::string_view::npos) return glob == text;
  if (!text.starts_with(glob.substr(0, star))) return false;
  text.remove_prefix(star);
  glob.remove_prefix(star + 1);
  while ((star = glob.find('*')) != std::string_view::npos) {
    size_t found = text.find(glob.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    glob.remove_prefix(star + 1);
  }
  return text.ends_with(glob);
}

}  // namespace

Pattern::Pattern(std::string_view text) {
  while (!text.empty()) {
    size_t length = std::min(text.find(','), text.size());
    std::string_view glob = trimmed(text.substr(0, length));
    if (!glob.empty()) globs_.push_back(dotted(glob));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

bool Pattern::matchesClass(std::string_view internalName) const {
  // With the empty method name, `Class.*` picks the class too.
  return matchesMethod(internalName, "");
}

bool Pattern::matchesMethod(std::string_view internalClassName, std::string_view methodName) const {
  if (empty()) return false;
  return matchesWithOrWithoutPackage(internalClassName) ||
         matchesWithOrWithoutPackage(std::string(internalClassName).append(".").append(methodName));
}

bool Pattern::matchesWithOrWithoutPackage(std::string_view internalName) const {
  std::string qualified = dotted(internalName);
  std::string_view simple = internalName.substr(internalName.rfind('/') + 1);
  return std::ranges::any_of(
      globs_, [&](const std::string& glob) { return matchesGlob(glob, qualified) || matchesGlob(glob, simple); });
}

}  // namespace ferry::vm
