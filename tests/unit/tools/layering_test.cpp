// Includes point one way. ctest runs this from the root of the checkout.
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

// A folder may include itself and those of a lower rank. Folders of one rank never include each other.
const std::vector<std::vector<std::string>> kRanks = {
    {"gc/base/"},    {"gc/object/"},    {"gc/space/"},       {"gc/plan/"},
    {"vm/support/"}, {"vm/classfile/"}, {"vm/bytecode/"},    {"vm/runtime/"},
    {"vm/native/"},  {"vm/verifier/"},  {"vm/interpreter/"}, {"jit/", "dsm/", "hwbridge/", "stdlib/"},
    {"tools/"},
};

struct Layer {
  std::string folder;  // Empty if the path lies in no layer.
  size_t rank = 0;
};

Layer layerOf(const std::string& path) {
  for (size_t rank = 0; rank < kRanks.size(); ++rank) {
    for (const std::string& folder : kRanks[rank]) {
      if (path.starts_with(folder)) return {folder, rank};
    }
  }
  return {};
}

// `header` is spelled as in the directive, with its quotes or angle brackets.
bool mayInclude(const std::string& file, const std::string& header) {
  Layer from = layerOf(file);
  std::string path = header.substr(1);
  if (path.starts_with("llvm/") || path.starts_with("llvm-c/")) return from.folder == "jit/";
  if (path.starts_with("CLI/")) return from.folder == "tools/";
  Layer to = layerOf(path);
  if (to.folder.empty()) return header.starts_with('<');
  return path.find("../") == std::string::npos && (to.folder == from.folder || to.rank < from.rank);
}

std::vector<std::string> includesOf(const std::string& file) {
  std::vector<std::string> headers;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#include")) headers.push_back(line.substr(line.find_first_of("\"<")));
  }
  return headers;
}

TEST_CASE("the layering rule tells good includes from bad") {
  CHECK(mayInclude("jit/a.cpp", "\"vm/runtime/class.h\""));
  CHECK(mayInclude("jit/a.cpp", "<llvm/IR/Module.h>"));
  CHECK(mayInclude("gc/base/a.cpp", "<vector>"));
  CHECK_FALSE(mayInclude("gc/plan/a.cpp", "\"vm/support/events.h\""));
  CHECK_FALSE(mayInclude("vm/runtime/a.cpp", "<vm/interpreter/frame.h>"));
  CHECK_FALSE(mayInclude("stdlib/a.cpp", "\"jit/compiler.h\""));
  CHECK_FALSE(mayInclude("tools/a.cpp", "<llvm/IR/Module.h>"));
  CHECK_FALSE(mayInclude("gc/base/a.cpp", "\"../plan/plan.h\""));
}

TEST_CASE("every include of the product points down") {
  REQUIRE(std::filesystem::exists("gc/base"));
  for (const char* top : {"gc", "vm", "jit", "dsm", "hwbridge", "stdlib", "tools"}) {
    if (!std::filesystem::exists(top)) continue;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(top)) {
      std::string file = entry.path();
      if (!file.ends_with(".h") && !file.ends_with(".cpp") && !file.ends_with(".def")) continue;
      CHECK_MESSAGE(!layerOf(file).folder.empty(), file, " lies in no layer");
      for (const std::string& header : includesOf(file)) {
        CHECK_MESSAGE(mayInclude(file, header), file, " must not include ", header);
      }
    }
  }
}

}  // namespace
