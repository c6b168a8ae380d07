// A pattern picks classes or methods by name, for options such as --trace-filter and --jit-force.
//
// It is a comma-separated list of globs over dotted names, in which `*` stands for any text, dots included.
// A class may be named with or without its package.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ferry::vm {

class Pattern {
 public:
  Pattern() = default;
  explicit Pattern(std::string_view text);

  // An empty pattern matches nothing.
  bool empty() const { return globs_.empty(); }

  bool matchesClass(std::string_view internalName) const;
  // A glob matches either `Class.method`, or the class and so all of its methods.
  bool matchesMethod(std::string_view internalClassName, std::string_view methodName) const;

 private:
  bool matchesWithOrWithoutPackage(std::string_view internalName) const;

  std::vector<std::string> globs_;
};

}  // namespace ferry::vm
