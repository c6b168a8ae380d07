// Guards and card marks. They come last, so that an access which was moved or removed takes its barrier along.
//
// Invariant: between a guard and its access lies no safepoint. An access that still has a state has no guard yet.
#include <algorithm>
#include <span>

#include "jit/passes/counted_loop.h"
#include "jit/passes/passes.h"
#include "vm/heap/silent_stores.h"

namespace ferry::jit {
namespace {

constexpr ptrdiff_t kMaxLoadDistance = 64;  // In nodes.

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
  return {offsetAt(first, 0), offsetAt(last, access.bytes())};
}

// The guard that the access needs.
gc::Access guardOf(const Node* node, const Target& target) {
  AliasClass alias = node->access.alias;
  bool needsOnlyACopy = target.dropsSilentStores && isFieldAlias(alias) && vm::isHashCache(fieldOf(alias));
  return needsOnlyACopy ? gc::Access::Read : kindOf(node);
}

Node* emitGuard(Emitter out, Node* access, Node* isNeedless, const Target& target) {
  gc::Access kind = guardOf(access, target);
  bool mayBeSilent = target.dropsSilentStores && access->op == Op::Store && kind == gc::Access::Write;
  Node* guard = out.emit(Op::Guard, mayBeSilent ? Type::Condition : Type::Void,
                         {access->object(), access->index(), isNeedless}, static_cast<int64_t>(kind));
  guard->access = access->access;
  guard->access.isVolatile = false;  // The guard itself orders nothing.
  guard->state = std::exchange(access->state, nullptr);
  guard->snapshots = std::exchange(access->snapshots, {});
  if (mayBeSilent) {
    guard->inputs.push_back(access->inputs[2]);
    access->inputs.push_back(guard);
  }
  return guard;
}

bool isGuardedFieldLoad(const Node* node) {
  return needsGuard(node) && node->op == Op::Load && isFieldAlias(node->access.alias) && !node->access.isVolatile &&
         !node->access.isPinned;
}

bool mayLoadOvertake(const Node* load, const Node* earlier) {
  if (earlier == load->object()) return false;
  if (earlier->op != Op::Store) return earlier->op == Op::Check || earlier->effect() <= Effect::Reads;
  AliasClass written = earlier->access.alias;
  return written != load->access.alias && written != kAnyAlias && !gc::synchronizes(kindOf(earlier));
}

// `a.x * b.x + a.y * b.y` needs four guards in that order. So each load moves up to the last one from its object.
void gatherLoads(Block* block) {
  std::vector<Node*>& nodes = block->nodes;
  for (auto load = nodes.begin(); load != nodes.end(); ++load) {
    if (!isGuardedFieldLoad(*load)) continue;
    for (auto place = load; place != nodes.begin() && load - place < kMaxLoadDistance; --place) {
      Node* earlier = *(place - 1);
      if (!mayLoadOvertake(*load, earlier)) break;
      if (isGuardedFieldLoad(earlier) && withoutPi(earlier->object()) == withoutPi((*load)->object())) {
        std::rotate(place, load, load + 1);
        break;
      }
    }
  }
}

// What the last safepoint left open: a new object, or the instance that it guarded.
struct OpenObject {
  Node* object = nullptr;
  bool isWritable = false;
  Node* writableUnless = nullptr;  // A guard that opened it for writing, unless its store was silent.

  bool operator==(const OpenObject&) const = default;
};

OpenObject leftOpenBy(Node* guard) {
  if (!isFieldAlias(guard->access.alias)) return {};
  if (guard->storedValue() != nullptr) return {.object = withoutPi(guard->object()), .writableUnless = guard};
  return {withoutPi(guard->object()), gc::writes(static_cast<gc::Access>(guard->immediate))};
}

// The condition under which an access needs no guard.
Node* isOpenAlready(Emitter out, const OpenObject& open, Node* object, gc::Access kind) {
  if (withoutPi(object) != open.object || gc::synchronizes(kind)) return out.graph.constant(Type::Condition, 0);
  if (gc::writes(kind) && open.writableUnless != nullptr) return out.negation(open.writableUnless);
  return out.graph.constant(Type::Condition, open.isWritable || !gc::writes(kind) ? 1 : 0);
}

// Returns what is open at the end of the block.
OpenObject insertGuards(Graph& graph, Block* block, OpenObject open, const Target& target) {
  Emitter out(graph, block);
  for (Node* node : std::exchange(block->nodes, {})) {
    if (needsGuard(node)) {
      Node* isNeedless = isOpenAlready(out, open, node->object(), guardOf(node, target));
      if (!isNeedless->isConstant(1)) open = leftOpenBy(emitGuard(out, node, isNeedless, target));
      node->state = nullptr;
      node->snapshots.clear();
    }
    block->nodes.push_back(node);
    if (node->effect() >= Effect::Safepoint) open = node->isAllocation() ? OpenObject{node, true} : OpenObject{};
  }
  return open;
}

void insertGuards(Graph& graph, const Target& target) {
  // Nothing is known of a back edge, whose block comes later.
  std::vector<OpenObject> atEnd(graph.blocks.size());
  for (Block* block : graph.blocks) {
    OpenObject open = block->predecessors.empty() ? OpenObject{} : atEnd[block->predecessors[0]->order];
    auto agrees = [&](const Block* predecessor) { return atEnd[predecessor->order] == open; };
    if (!std::ranges::all_of(block->predecessors, agrees)) open = {};
    gatherLoads(block);
    atEnd[block->order] = insertGuards(graph, block, open, target);
  }
}

GuardRange rangeInStrip(CountedLoop& counted, Preheader& preheader, Node* access, const Target& target) {
  Graph& graph = preheader.graph;
  auto [first, last] = counted.extremes(access->index(), access->block);
  auto [begin, end] = byteRange(preheader, access->access, preheader.math(MathFunction::Min, Type::Long, {first, last}),
                                preheader.math(MathFunction::Max, Type::Long, {first, last}));
  end = preheader.emit(Op::Select, Type::Long, {counted.isSkipped(access->block), begin, end});
  Node* arrayBytes = graph.longConstant(0);
  if (isElementAlias(access->access.alias)) {
    Node* length = preheader.convert(preheader.emit(Op::ArrayLength, Type::Int, {access->object()}), Type::Long);
    arrayBytes = byteRange(preheader, accessToElements(elementTypeOf(access->access.alias)), length, length).first;
  }
  return {access->object(), begin, end, arrayBytes, graph.longConstant(static_cast<int64_t>(guardOf(access, target)))};
}

// A condition under which none of the accesses needs its guard until the strip ends.
Node* emitGuardGroup(CountedLoop& counted, Preheader& preheader, std::span<Node*> accesses, const Target& target) {
  std::vector<Node*> inputs;
  std::vector<Node*> computed;
  for (Node* access : accesses) {
    if (!counted.isAffine(access->index())) {
      computed.push_back(access);
      continue;
    }
    auto [object, begin, end, arrayBytes, kind] = rangeInStrip(counted, preheader, access, target);
    inputs.insert(inputs.end(), {object, begin, end, arrayBytes, kind});
  }
  Node* allOpen = nullptr;
  if (!inputs.empty()) {
    allOpen = preheader.emit(Op::GuardGroup, Type::Condition, std::move(inputs));
    preheader.giveState(*allOpen);
  }
  // A computed index may lie anywhere. Fetching its whole array could cost more than it saves, so that is only tested.
  for (Node* access : computed) {
    Node* isOpen =
        preheader.emit(Op::IsOpen, Type::Condition, {access->object()}, static_cast<int64_t>(kindOf(access)));
    allOpen = allOpen != nullptr ? preheader.binary(Op::And, allOpen, isOpen) : isOpen;
  }
  return allOpen;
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

void hoistGuards(CountedLoop& counted, Preheader& preheader, const Target& target) {
  const Loop& loop = counted.loop();
  Graph& graph = preheader.graph;
  std::vector<Node*> accesses;
  for (Block* block : loop.blocks) std::ranges::copy_if(block->nodes, std::back_inserter(accesses), needsGuard);
  // One guard left in the loop could, by missing, close what the others had opened.
  auto isUnknown = [&](Node* access) {
    return loop.contains(access->object()->block) || access->access.alias == kAnyAlias;
  };
  if (accesses.empty() || std::ranges::any_of(accesses, isUnknown)) return;

  Node* group = emitGuardGroup(counted, preheader, accesses, target);
  // LLVM makes two copies of the loop, and the one for an open group has no guards.
  for (Block* block : loop.blocks) {
    for (Node* node : std::exchange(block->nodes, {})) {
      if (needsGuard(node)) emitGuard({graph, block}, node, group, target)->isInGroup = counted.isAffine(node->index());
      block->nodes.push_back(node);
    }
  }
}

void insertBarriers(Graph& graph, const Target& target) {
  if (target.hasGuards) insertGuards(graph, target);
  if (target.marksCards) std::ranges::for_each(graph.blocks, markCards);
}

}  // namespace ferry::jit
