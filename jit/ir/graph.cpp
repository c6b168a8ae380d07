#include "jit/ir/graph.h"

#include <algorithm>
#include <unordered_set>

#include "vm/loading/loader.h"

namespace ferry::jit {
namespace {

struct OpInfo {
  const char* name;
  Effect effect;
};

constexpr OpInfo kOpInfos[] = {
#define OP(name, effect) {#name, Effect::effect},
#include "jit/ir/operations.def"
#undef OP
};

}  // namespace

std::string nameOf(const Node& node) { return kOpInfos[static_cast<size_t>(node.op)].name + std::to_string(node.id); }

Type typeOf(BasicType type) {
  switch (type) {
    case BasicType::Void: return Type::Void;
    case BasicType::Long: return Type::Long;
    case BasicType::Float: return Type::Float;
    case BasicType::Double: return Type::Double;
    case BasicType::Reference: return Type::Reference;
    default: return Type::Int;
  }
}

Effect Node::effect() const {
  if (access.isVolatile) return Effect::Clobbers;
  if (op == Op::Pi && inputs.size() == 1) return Effect::Reads;
  return kOpInfos[static_cast<size_t>(op)].effect;
}

bool Node::isSafepoint() const {
  return effect() == Effect::Safepoint || op == Op::Call || op == Op::RuntimeCall || op == Op::MonitorEnter ||
         op == Op::InitializeClass;
}

std::vector<GuardRange> rangesOf(const Node& group) {
  std::vector<GuardRange> ranges;
  for (auto next = group.inputs.begin(); next != group.inputs.end(); next += GuardRange::kInputs) {
    GuardRange range{next[0], next[1], next[2], next[3], next[4]};
    auto same = std::ranges::find_if(ranges, [&](const GuardRange& other) {
      return withoutPi(other.object) == withoutPi(range.object) && other.begin == range.begin &&
             other.end == range.end && gc::synchronizes(other.kind()) == gc::synchronizes(range.kind());
    });
    if (same == ranges.end()) {
      ranges.push_back(range);
    } else if (gc::writes(range.kind())) {
      *same = range;
    }
  }
  return ranges;
}

Block* Graph::newBlock(double frequency) {
  Block& block = blockStorage_.emplace_back();
  block.id = static_cast<uint32_t>(blockStorage_.size() - 1);
  block.frequency = frequency;
  return &block;
}

Node* Graph::newNode(Op op, Type type, std::vector<Node*> inputs, int64_t immediate) {
  Node& node = nodes_.emplace_back();
  node.op = op;
  node.type = type;
  node.id = nodeCount() - 1;
  node.inputs = std::move(inputs);
  node.immediate = immediate;
  return &node;
}

Node* Graph::newPhi(Block* block, Type type, std::vector<Node*> inputs) {
  Node* phi = block->phis.emplace_back(newNode(Op::Phi, type, std::move(inputs)));
  phi->block = block;
  return phi;
}

Node* Graph::constant(Type type, int64_t value) {
  if (type == Type::Int || type == Type::Float) value = static_cast<int32_t>(value);
  Node*& node = constants_[{type, value}];
  if (node == nullptr) node = newNode(Op::Constant, type, {}, value);
  return node;
}

Node* Graph::symbol(Symbol symbol) {
  Node*& node = symbols_[symbol];
  if (node != nullptr) return node;
  node = newNode(Op::SymbolConstant, std::holds_alternative<HubSymbol>(symbol) ? Type::Int : Type::Long);
  node->symbol = symbol;
  return node;
}

Node* Graph::objectConstant(vm::Handle object, bool isPermanentRoot) {
  if (!object) return constant(Type::Reference, 0);
  auto same = std::ranges::find(objectConstants_, object, &Node::constantObject);
  if (same != objectConstants_.end()) return *same;
  Node* node = newNode(Op::ObjectConstant, Type::Reference);
  node->symbol = RootSymbol{object.root()};
  node->facts = Facts::exactly(vm::classOf(object));
  if (!isPermanentRoot) temporaryRoots_.push_back(node);
  return objectConstants_.emplace_back(node);
}

void Graph::makeRootsPermanent(vm::CompiledCode& code) {
  std::vector<bool> isUsed(nodeCount());
  forEachNode([&](Node* node) {
    for (Node* input : node->inputs) isUsed[input->id] = true;
    node->forEachStateValue([&](Node* value) { isUsed[value->id] = true; });
  });
  for (Node* node : std::exchange(temporaryRoots_, {})) {
    if (isUsed[node->id]) node->symbol = RootSymbol{code.newRoot(node->constantObject().get())};
  }
}

bool Graph::omitsGuard(const Target& target, vm::ObjectKind kind) {
  if (target.needsGuard == nullptr || target.needsGuard(kind)) return false;
  if (std::ranges::count(omittedGuards, kind) == 0) omittedGuards.push_back(kind);
  return true;
}

void Graph::analyzeControlFlow() {
  orderBlocks();
  findDominators();
  findLoops();
}

void Graph::orderBlocks() {
  blocks.clear();
  std::vector<bool> isSeen(blockStorage_.size());
  std::vector<std::pair<Block*, size_t>> path{{entry, 0}};
  while (!path.empty()) {
    auto& [block, visited] = path.back();
    if (visited == block->successors.size()) {
      blocks.push_back(block);
      path.pop_back();
      continue;
    }
    Block* next = block->successors[visited++];
    if (!isSeen[next->id]) path.emplace_back(next, 0);
    isSeen[next->id] = true;
  }
  std::ranges::reverse(blocks);
  for (uint32_t order = 0; order < blocks.size(); order++) blocks[order]->order = order;
}

// Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm". One pass does for a reducible graph.
void Graph::findDominators() {
  for (Block* block : blocks) {
    block->dominator = nullptr;
    for (Block* predecessor : block->predecessors) {
      if (predecessor->order >= block->order) continue;
      Block* common = block->dominator != nullptr ? block->dominator : predecessor;
      while (common != predecessor) {
        Block*& later = common->order > predecessor->order ? common : predecessor;
        later = later->dominator;
      }
      block->dominator = common;
    }
  }
}

void Graph::findLoops() {
  loops.clear();
  for (Block* block : blocks) block->loop = nullptr;
  for (auto header = blocks.rbegin(); header != blocks.rend(); ++header) {
    std::vector<Block*> work;
    std::ranges::copy_if((*header)->predecessors, std::back_inserter(work),
                         [&](Block* predecessor) { return predecessor->order >= (*header)->order; });
    if (work.empty()) continue;
    Loop* loop = (*header)->loop = &loops.emplace_back(Loop{.header = *header, .blocks = {}});
    while (!work.empty()) {
      Block* block = work.back();
      work.pop_back();
      if (block->loop == nullptr) {
        block->loop = loop;
        work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
      } else if (!loop->contains(block)) {
        Loop* inner = block->loop;
        while (inner->parent != nullptr) inner = inner->parent;
        inner->parent = loop;
        loop->isInnermost = false;
        work.push_back(inner->preheader());
      }
    }
  }
  for (Block* block : blocks) {
    for (Loop* loop = block->loop; loop != nullptr; loop = loop->parent) loop->blocks.push_back(block);
  }
}

void Graph::applyReplacements() {
  auto isReplaced = [](const Node* node) { return node->replacement != nullptr; };
  for (Block* block : blocks) {
    std::erase_if(block->phis, isReplaced);
    std::erase_if(block->nodes, isReplaced);
    block->forEachNode([](Node* node) {
      for (Node*& input : node->inputs) input = current(input);
      for (ObjectSnapshot& snapshot : node->snapshots) {
        for (auto& [field, value] : snapshot.fields) value = withoutPi(value);
      }
    });
  }
  for (FrameState& state : states_) {
    for (auto& [slot, value] : state.values) value = withoutPi(value);
  }
}

std::optional<std::string> Graph::findFault() {
  std::unordered_set<const Node*> placed;
  std::optional<std::string> fault;
  auto require = [&](const Node* user, const Node* value, const Block* where) {
    if (value->isAnyConstant() || (placed.contains(value) && value->block->dominates(where))) return;
    if (std::ranges::find(user->snapshots, value, &ObjectSnapshot::allocation) != user->snapshots.end()) return;
    fault = nameOf(*value) + " is not available at " + nameOf(*user);
  };
  forEachNode([&](Node* node) {
    if (node->op != Op::Phi) {
      for (Node* input : node->inputs) require(node, input, node->block);
    }
    node->forEachStateValue([&](Node* value) { require(node, value, node->block); });
    if (node->isSafepoint() && node->state == nullptr) fault = nameOf(*node) + " has no state";
    placed.insert(node);
  });
  for (Block* block : blocks) {
    for (Node* phi : block->phis) {
      if (phi->inputs.size() != block->predecessors.size()) return nameOf(*phi) + " does not match its block";
      for (size_t edge = 0; edge < phi->inputs.size(); edge++)
        require(phi, phi->inputs[edge], block->predecessors[edge]);
    }
  }
  return fault;
}

}  // namespace ferry::jit
