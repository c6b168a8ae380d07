// Guards and card marks. They come last, so that an access which was moved or removed takes its barrier along.
//
// Invariant: between a guard and its access lies no safepoint. An access that still has a state has no guard yet.
#include <algorithm>

#include "jit/passes/counted_loop.h"
#include "jit/passes/passes.h"

namespace ferry::jit {
namespace {

bool needsGuard(const Node* node) { return node->isAccess() && node->state != nullptr; }

gc::Access kindOf(const Node* node) {
  gc::Access kind = node->op == Op::Load ? gc::Access::Read : gc::Access::Write;
  return node->access.isVolatile || node->access.isOrdered ? gc::synchronizing(kind) : kind;
}

// The offset of the first byte at index `first`, and the one past the last byte at index `last`.
std::pair<Node*, Node*> byteRange(Emitter out, const MemoryAccess& access, Node* first, Node* last) {
  auto offsetAt = [&](Node* index, int64_t extra) {
    Node* scaled = out.binary(Op::ShiftLeft, index, out.graph.intConstant(access.indexShift));
    return out.binary(Op::Add, scaled, out.graph.longConstant(access.offset + extra));
  };
  return {offsetAt(first, 0), offsetAt(last, int64_t{1} << vm::sizeShift(access.type))};
}

void emitGuard(Emitter out, Node* access, Node* isNeedless) {
  auto [begin, end] = byteRange(out, access->access, access->index(), access->index());
  Node* guard =
      out.emit(Op::Guard, Type::Void, {access->object(), begin, end, isNeedless}, static_cast<int64_t>(kindOf(access)));
  guard->state = std::exchange(access->state, nullptr);
  guard->snapshots = std::exchange(access->snapshots, {});
}

void insertGuards(Graph& graph, Block* block) {
  Emitter out(graph, block);
  // What the last safepoint left open: a new object, or the instance that it guarded.
  Node* open = nullptr;
  bool isOpenForWriting = false;
  for (Node* node : std::exchange(block->nodes, {})) {
    if (needsGuard(node)) {
      bool writes = gc::writes(kindOf(node));
      if (withoutPi(node->object()) != open || (writes && !isOpenForWriting) || gc::synchronizes(kindOf(node))) {
        emitGuard(out, node, graph.constant(Type::Condition, 0));
        open = isFieldAlias(node->access.alias) ? withoutPi(node->object()) : nullptr;
        isOpenForWriting = writes;
      }
      node->state = nullptr;
      node->snapshots.clear();
    }
    block->nodes.push_back(node);
    if (node->effect() < Effect::Safepoint) continue;
    open = node->isAllocation() ? node : nullptr;
    isOpenForWriting = true;
  }
}

void markCards(Block* block) {
  // An instance is young until the next safepoint. An array may be born large.
  Node* young = nullptr;
  for (Node* node : block->nodes) {
    if (node->isSafepoint()) young = node->op == Op::New ? node : nullptr;
    if (!node->isAccess() || node->op == Op::Load || node->access.type != BasicType::Reference) continue;
    node->access.marksCard = withoutPi(node->object()) != young && !withoutPi(node->inputs[2])->isConstant();
  }
}

}  // namespace

void omitGuards(Graph& graph, const Target& target) {
  if (target.needsGuard == nullptr) return;
  graph.forEachNode([&](Node* node) {
    AliasClass alias = node->access.alias;
    if (!needsGuard(node) || alias == kAnyAlias || gc::synchronizes(kindOf(node))) return;
    vm::ObjectKind kind =
        isElementAlias(alias) ? vm::kindOfArrays(elementTypeOf(alias)) : vm::kindHolding(fieldOf(alias));
    if (!graph.omitsGuard(target, kind)) return;
    node->state = nullptr;
    node->snapshots.clear();
  });
}

void hoistGuards(CountedLoop& counted, Preheader& preheader) {
  const Loop& loop = counted.loop();
  Graph& graph = preheader.graph;
  std::vector<Node*> accesses;
  for (Block* block : loop.blocks) std::ranges::copy_if(block->nodes, std::back_inserter(accesses), needsGuard);
  // One guard left in the loop could, by missing, close what the others had opened.
  auto isUnknown = [&](Node* access) {
    return loop.contains(access->object()->block) || access->access.alias == kAnyAlias;
  };
  if (accesses.empty() || std::ranges::any_of(accesses, isUnknown)) return;

  std::vector<Node*> ranges;
  for (Node* access : accesses) {
    Node* begin = graph.longConstant(0);
    Node* end = graph.longConstant(INT64_MAX);
    if (counted.isAffine(access->index())) {
      auto [first, last] = counted.extremes(access->index(), access->block);
      std::tie(begin, end) =
          byteRange(preheader, access->access, preheader.math(MathFunction::Min, Type::Long, {first, last}),
                    preheader.math(MathFunction::Max, Type::Long, {first, last}));
      end = preheader.emit(Op::Select, Type::Long, {counted.isSkipped(access->block), begin, end});
    }
    ranges.insert(ranges.end(),
                  {access->object(), begin, end, graph.longConstant(static_cast<int64_t>(kindOf(access)))});
  }
  Node* group = preheader.emit(Op::GuardGroup, Type::Condition, std::move(ranges));
  preheader.giveState(*group);
  // LLVM makes two copies of the loop, and the one for an open group has no guards.
  for (Block* block : loop.blocks) {
    for (Node* node : std::exchange(block->nodes, {})) {
      if (needsGuard(node)) emitGuard({graph, block}, node, group);
      block->nodes.push_back(node);
    }
  }
}

void insertBarriers(Graph& graph, const Target& target) {
  for (Block* block : graph.blocks) {
    if (target.hasGuards) insertGuards(graph, block);
    if (target.marksCards) markCards(block);
  }
}

}  // namespace ferry::jit
