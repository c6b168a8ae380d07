#include "jit/rtl/lowering/source_map.h"

#include <fmt/format.h>

namespace ferry::jit::rtl {
namespace {

SourceLine lineAt(const Method& method, uint32_t bci) {
  std::string_view file = method.holder->file->sourceFile();
  return {file.empty() ? method.qualifiedName() : std::string(file), method.lineNumber(bci)};
}

}  // namespace

SourceMap::SourceMap(const Graph& graph, const Method& root) : graph_(graph), root_(root) {
  places_[0] = {lineAt(root, 0)};
  std::map<int, std::string> names = root.holder->file->parameterNames(*root.info);
  if (!root.is(vm::kStatic)) names[0] = "this";
  root.forEachArgument([&](BasicType, int slot) {
    parameterNames_.push_back(isPlainName(names[slot]) ? names[slot] : fmt::format("p{}", slot));
  });
}

void SourceMap::noteInstruction(const Method& method, uint32_t bci) {
  bool isInLibrary = &method != &root_ && (method.holder->isPartOfJdk() || method.holder->isHidden);
  places_[graph_.nodeCount()] = Place{isInLibrary ? currentLine() : lineAt(method, bci), isInLibrary};
}

void SourceMap::noteLocal(const Node* value, const Method& method, uint32_t slot, uint32_t bci) {
  if (value == nullptr || value->isAnyConstant()) return;
  std::map<int, std::string> names = method.holder->file->localNames(*method.info, bci);
  if (auto name = names.find(static_cast<int>(slot)); name != names.end()) names_.try_emplace(value, name->second);
}

void SourceMap::noteConstantField(const Node* constant, Node* object, const vm::Field& field) {
  if (constant->op == Op::ObjectConstant && constant != object) origins_.try_emplace(constant, object, &field);
}

std::string SourceMap::nameOf(const Node& node) const {
  if (node.op == Op::Parameter) return parameterNames_[node.immediate];
  auto name = names_.find(&node);
  return name != names_.end() ? name->second : "";
}

std::optional<std::pair<Node*, const vm::Field*>> SourceMap::originOf(const Node& constant) const {
  auto origin = origins_.find(&constant);
  return origin != origins_.end() ? std::optional(origin->second) : std::nullopt;
}

std::string simpleNameOf(const Class& type) {
  std::string name = vm::sourceTypeName(type.descriptor());
  std::ranges::replace(name.erase(0, name.rfind('.') + 1), '$', '.');
  return name;
}

bool isPlainName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return letter < 0x80 && (std::isalnum(letter) != 0 || letter == '_' || letter == '$');
  });
}

}  // namespace ferry::jit::rtl
