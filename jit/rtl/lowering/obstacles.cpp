#include "jit/rtl/lowering/obstacles.h"

#include <fmt/format.h>

#include "jit/passes/passes.h"
#include "jit/rtl/lowering/refusal.h"
#include "jit/runtime/runtime_calls.h"

namespace ferry::jit::rtl {
namespace {

struct Obstacle {
  std::string reason;
  std::string advice;
  bool mayBeCold = true;
  bool isTemporary = false;
};

constexpr const char* kMoveItOut = "do that before or after the method";

std::string nameOf(const Method& method) { return fmt::format("{}.{}", simpleNameOf(*method.holder), method.name()); }
std::string nameOf(const vm::Field& field) { return fmt::format("{}.{}", simpleNameOf(*field.holder), field.name()); }

Obstacle describeCall(const WholeMethod& whole, const Node& call) {
  const Node& selector = *call.inputs[0];
  if (!std::holds_alternative<MethodSymbol>(selector.symbol)) return {"it calls a method handle", kMoveItOut};
  const Method& callee = selector.method();
  if (selector.op == Op::SelectMethod) {
    return {fmt::format("the class of the object on which it calls `{}` is not known", nameOf(callee)),
            whole.samples.hasCall() ? "pass objects of at most four classes"
                                    : "use a final class, or generate the kernel with --map, which sees the arguments"};
  }
  if (callee.holder->isPartOfJdk()) return {fmt::format("it calls `{}`", nameOf(callee)), kMoveItOut};
  if (callee.is(vm::kNative)) return {fmt::format("`{}` is native", nameOf(callee)), kMoveItOut};
  bool isRecursive =
      &callee == &whole.method || std::ranges::any_of(whole.graph.inlinings, [&](const Inlining& around) {
        return around.method == &callee && around.firstNode <= call.id && call.id < around.endNode;
      });
  if (isRecursive) {
    return {fmt::format("`{}` is recursive", nameOf(callee)), "use a loop, with an array as its stack", false};
  }
  return {fmt::format("with `{}` it is too large, or nested too deeply", nameOf(callee)), "map a smaller part", false};
}

std::optional<Obstacle> checkAccess(const WholeMethod& whole, const Node& node, Obstacles which) {
  if (node.access.alias == kAnyAlias) return Obstacle{"it uses a VarHandle or Unsafe", "use a plain field or array"};
  if (!isFieldAlias(node.access.alias)) return std::nullopt;
  const vm::Field& field = fieldOf(node.access.alias);
  bool isOwn = !whole.source.isInLibrary(node);
  if (node.access.isVolatile) {
    return Obstacle{fmt::format("`{}` is volatile", nameOf(field)), "pass its value as an argument", !isOwn};
  }
  if (node.op != Op::Store) return std::nullopt;
  if (field.is(vm::kStatic)) {
    return Obstacle{fmt::format("it writes the static `{}`", nameOf(field)),
                    "return the value, or keep it in an array or an object", !isOwn};
  }
  if (which == Obstacles::All && field.holder->isPartOfJdk()) {
    return Obstacle{fmt::format("it changes a `{}`", simpleNameOf(*field.holder)), "write to an array"};
  }
  return std::nullopt;
}

bool isMethodsOwnLock(const WholeMethod& whole, Node* object) {
  const Method& method = whole.method;
  object = withoutPi(object);
  if (!method.is(vm::kSynchronized)) return false;
  if (!method.is(vm::kStatic)) return object->op == Op::Parameter && object->immediate == 0;
  return object->op == Op::ObjectConstant && object->constantObject() == method.holder->mirror();
}

std::optional<Obstacle> checkObject(const WholeMethod& whole, const Node& node) {
  bool isOwn = !whole.source.isInLibrary(node);
  if (node.op == Op::MonitorEnter && !isMethodsOwnLock(whole, node.object())) {
    return Obstacle{"it takes a lock", "take the lock around the call", !isOwn};
  }
  bool makesObject = node.op == Op::New || node.op == Op::Box;
  if (!makesObject && (node.op != Op::NewArray || node.subject->component->isPrimitive())) return std::nullopt;
  return Obstacle{fmt::format("it makes a `{}` that must exist in memory", simpleNameOf(*node.subject)),
                  "make it before the call, or keep its data in arrays of primitives", !isOwn};
}

std::optional<Obstacle> findObstacle(const WholeMethod& whole, const Node& node, Obstacles which) {
  switch (node.op) {
    case Op::Call: return describeCall(whole, node);
    case Op::Load:
    case Op::Store:
    case Op::CompareAndExchange: return checkAccess(whole, node, which);
    case Op::InitializeClass:
      return Obstacle{fmt::format("the class `{}` is not initialised yet", simpleNameOf(*node.subject)),
                      "use the class before the call", true, true};
    case Op::RuntimeCall:
      if (makesRows(node)) return std::nullopt;
      if (node.subject != nullptr) {
        return Obstacle{fmt::format("it makes a `{}`", simpleNameOf(*node.subject)),
                        "make it before the call; hardware makes primitive arrays of one or two dimensions", false};
      }
      [[fallthrough]];
    case Op::LeafCall:
    case Op::PureCall:
    case Op::LoadRaw:
    case Op::IdentityHash:
    case Op::CurrentThread: return Obstacle{"it calls a native method of the JDK", kMoveItOut};
    case Op::Math:
      if (node.immediate != static_cast<int64_t>(MathFunction::Fma)) return std::nullopt;
      return Obstacle{"there is no hardware for `Math.fma`", "write `a * b + c`", false};
    case Op::Trap:
      if (node.trapReason != TrapReason::Unreached || whole.coldPaths.contains(&node)) return std::nullopt;
      return Obstacle{"it builds a string, or names something that does not link", kMoveItOut};
    case Op::Mirror:
      return which == Obstacles::All ? std::optional(Obstacle{"it uses a `Class`", kMoveItOut}) : std::nullopt;
    default: return which == Obstacles::All ? checkObject(whole, node) : std::nullopt;
  }
}

void removeEdges(Block* from) {
  for (Block* to : std::exchange(from->successors, {})) {
    auto position = std::ranges::find(to->predecessors, from) - to->predecessors.begin();
    to->predecessors.erase(to->predecessors.begin() + position);
    for (Node* phi : to->phis) phi->inputs.erase(phi->inputs.begin() + position);
  }
}

// Whether a call must come to the block, or each iteration of a loop around it must.
bool isUnavoidable(const Graph& graph, const std::vector<const Node*>& traps, const Block* block) {
  if (block->loop != nullptr) return block->loop->runsInEveryIteration(block);
  return std::ranges::all_of(graph.blocks, [&](const Block* other) {
    return other->terminator->op != Op::Return || traps[other->order] != nullptr || block->dominates(other);
  });
}

}  // namespace

bool makesRows(const Node& node) {
  return node.op == Op::RuntimeCall && node.subject != nullptr && node.inputs.size() == 2 &&
         node.subject->component->component->isPrimitive();
}

std::vector<const Node*> findTraps(const Graph& graph) {
  std::vector<const Node*> traps(graph.blocks.size());
  for (auto block = graph.blocks.rbegin(); block != graph.blocks.rend(); ++block) {
    const std::vector<Block*>& successors = (*block)->successors;
    if ((*block)->terminator->op == Op::Return) continue;
    if (std::ranges::all_of(successors, [&](const Block* next) { return traps[next->order] != nullptr; })) {
      traps[(*block)->order] = successors.empty() ? (*block)->terminator : traps[successors.front()->order];
    }
  }
  return traps;
}

void cutObstacles(WholeMethod& whole, Obstacles which) {
  Graph& graph = whole.graph;
  std::vector<const Node*> traps = findTraps(graph);
  std::optional<Refusal> first;
  for (Block* block : graph.blocks) {
    bool isReached = block == graph.entry || std::ranges::any_of(block->predecessors, [&](const Block* from) {
                       return from->order < block->order;
                     });
    if (!isReached) removeEdges(block);
    std::vector<Node*> nodes = block->nodes;
    nodes.push_back(block->terminator);
    for (Node* node : isReached ? nodes : std::vector<Node*>()) {
      std::optional<Obstacle> obstacle = findObstacle(whole, *node, which);
      if (!obstacle) continue;
      Refusal refusal{whole.source.lineOf(*node), obstacle->reason, obstacle->advice, obstacle->isTemporary};
      bool isWarm = traps[block->order] == nullptr;
      if (isWarm && (!obstacle->mayBeCold || isUnavoidable(graph, traps, block))) throw Refusal(refusal);
      if (!first) first = refusal;
      removeEdges(block);
      block->nodes.clear();
      block->switchKeys.clear();
      block->terminator = graph.newNode(Op::Trap, Type::Void);
      block->terminator->block = block;
      whole.coldPaths[block->terminator] = fmt::format("{}: {}", refusal.line.text(), refusal.reason);
      break;
    }
  }
  graph.analyzeControlFlow();
  simplify(graph);
  if (findTraps(graph).front() == nullptr) return;
  throw first.value_or(Refusal{whole.source.currentLine(), "it always throws", "map a method that returns"});
}

}  // namespace ferry::jit::rtl
