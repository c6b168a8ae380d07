#include "jit/ir/printer.h"

#include <fmt/format.h>

#include <bit>

namespace ferry::jit {
namespace {

std::string symbolText(const Node& node) {
  if (const auto* named = std::get_if<ClassSymbol>(&node.symbol)) return "class:" + named->type->javaName();
  if (const auto* named = std::get_if<HubSymbol>(&node.symbol)) return "hub:" + named->type->javaName();
  if (std::holds_alternative<MethodSymbol>(node.symbol)) return node.method().qualifiedName();
  if (std::holds_alternative<MethodTableSymbol>(node.symbol)) return "method-table";
  if (std::holds_alternative<InstructionSymbol>(node.symbol)) return "instruction";
  return nameOf(node);
}

std::string operandText(const Node* node) {
  if (node->isSymbol()) return symbolText(*node);
  if (node->op == Op::ObjectConstant) return "<" + node->facts.type->javaName() + ">";
  if (!node->isConstant()) return nameOf(*node);
  if (node->type == Type::Reference) return "null";
  if (node->type == Type::Float) return fmt::format("{}f", std::bit_cast<float>(static_cast<int32_t>(node->immediate)));
  return node->type == Type::Double ? fmt::format("{}d", std::bit_cast<double>(node->immediate))
                                    : std::to_string(node->immediate);
}

std::string nodeText(const Node& node) {
  std::string text = "    " + nameOf(node);
  for (const Node* input : node.inputs) text += " " + operandText(input);
  if (node.subject != nullptr) text += " " + node.subject->javaName();
  if (node.isAccess() && isFieldAlias(node.access.alias)) {
    text += fmt::format(" .{}", fieldOf(node.access.alias).name());
  }
  if (node.state == nullptr) return text;
  return fmt::format("{}  ({}:{})", text, node.state->method->name(), node.state->method->lineNumber(node.state->bci));
}

}  // namespace

std::string listGraph(const Graph& graph) {
  std::string text;
  for (Block* block : graph.blocks) {
    text += fmt::format("  B{}: runs {:.3g} times", block->order, block->frequency);
    for (const Block* successor : block->successors) text += fmt::format(", to B{}", successor->order);
    text += "\n";
    block->forEachNode([&](const Node* node) { text += withBarrier(nodeText(*node), barrierOf(*node)); });
  }
  return text;
}

std::string titleOf(const Method& method, std::optional<uint32_t> osrBci) {
  std::string title = method.qualifiedName() + std::string(method.descriptor());
  if (osrBci) title += fmt::format(", entered at the loop at {}", *osrBci);
  return title;
}

std::string_view barrierOf(const Node& node) {
  switch (node.op) {
    case Op::Guard: return static_cast<gc::Access>(node.immediate) == gc::Access::Read ? "read guard" : "write guard";
    case Op::GuardGroup: return "hoisted guards";
    case Op::Count: return "counter";
    case Op::Watch: return "access counter";
    default: return node.access.marksCard ? "card mark" : "";
  }
}

std::string withBarrier(const std::string& line, std::string_view barrier) {
  return barrier.empty() ? line + "\n" : fmt::format("{:<60} ; barrier: {}\n", line, barrier);
}

}  // namespace ferry::jit
