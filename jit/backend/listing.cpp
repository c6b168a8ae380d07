#include "jit/backend/listing.h"

#include <fmt/format.h>

#include <cstdio>
#include <sstream>

#include "jit/ir/printer.h"

namespace ferry::jit {
namespace {

std::string listAssembly(std::string_view assembly, const std::map<uint32_t, std::string_view>& barriers) {
  std::string text;
  std::string_view barrier;
  std::istringstream lines{std::string(assembly.substr(0, assembly.find(".Lfunc_end")))};
  for (std::string line; std::getline(lines, line);) {
    std::ranges::replace(line, '\t', ' ');
    std::istringstream words(line);
    std::string first;
    uint32_t file = 0;
    uint32_t node = 0;
    words >> first;
    if (first == ".loc" && words >> file >> node) barrier = barriers.contains(node) ? barriers.at(node) : "";
    if (first.starts_with(".LBB")) text += "  " + first + "\n";
    if (line.starts_with(' ') && !first.starts_with('.')) text += withBarrier("   " + line, barrier);
  }
  return text;
}

}  // namespace

std::string listCode(Graph& graph, const vm::CompiledCode& code, std::string_view assembly) {
  std::string title = titleOf(*code.method, code.osrBci);
  std::map<uint32_t, std::string_view> barriers;
  graph.forEachNode([&](const Node* node) { barriers[node->id] = barrierOf(*node); });
  return fmt::format("Graph of {0}\n{1}Machine code of {0}\n{2}", title, listGraph(graph),
                     listAssembly(assembly, barriers));
}

}  // namespace ferry::jit
