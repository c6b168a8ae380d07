// Scalar replacement. An object that is only read, written, locked and named in frame states is never made: its fields
// become SSA values, and each node that may deoptimise keeps a snapshot from which the interpreter's copy is built.
//
// Being stored anywhere is an escape. An object that only such a replaced object held goes in the next round.
#include "jit/passes/escape_analysis.h"

#include <algorithm>
#include <unordered_map>

#include "jit/passes/passes.h"

namespace ferry::jit {
namespace {

constexpr uint64_t kMaxReplacedLength = 16;

// The offset, if the node accesses a field or element that the allocation is sure to have.
std::optional<uint32_t> knownOffset(const Node* access, const Node* allocation) {
  if ((access->op != Op::Load && access->op != Op::Store) || access->access.isPinned) return std::nullopt;
  Node* index = withoutPi(access->index());
  auto length = static_cast<uint64_t>(allocation->op == Op::NewArray ? allocation->inputs[0]->immediate : 1);
  if (!index->isConstant() || static_cast<uint64_t>(index->immediate) >= length) return std::nullopt;
  return access->access.offset + (index->immediate << access->access.indexShift);
}

// How often the node locks the object, less how often it unlocks it.
int lockingBy(const Node* node, const Node* allocation) {
  if ((node->op != Op::MonitorEnter && node->op != Op::MonitorExit) || withoutPi(node->object()) != allocation)
    return 0;
  return node->op == Op::MonitorEnter ? 1 : -1;
}

// How often the object is locked at the start of each block, by order. Nothing if that depends on the path.
std::optional<std::vector<int>> findLockDepths(const Graph& graph, const Node* allocation) {
  constexpr int kUnknown = -1;
  std::vector<int> depths(graph.blocks.size(), kUnknown);
  depths[allocation->block->order] = 0;
  for (const Block* block : graph.blocks) {
    if (!allocation->block->dominates(block)) continue;
    int depth = depths[block->order];
    for (const Node* node : block->nodes) {
      depth += lockingBy(node, allocation);
      if (depth < 0) return std::nullopt;
    }
    for (const Block* successor : block->successors) {
      if (successor == allocation->block || !allocation->block->dominates(successor)) continue;
      int& known = depths[successor->order];
      if (known != kUnknown && known != depth) return std::nullopt;
      known = depth;
    }
  }
  return depths;
}

class Replacer {
 public:
  Replacer(Graph& graph, Node* allocation, std::vector<MemoryAccess> fields)
      : graph_(graph), allocation_(allocation), fields_(std::move(fields)) {}

  void run(const std::vector<int>& lockDepths) {
    for (Block* block : graph_.blocks) {
      if (!allocation_->block->dominates(block)) continue;
      Values values = block == allocation_->block ? initialValues() : valuesOnEntry(block);
      lockDepth_ = lockDepths[block->order];
      for (Node* node : block->nodes) visit(node, values);
      visit(block->terminator, values);
      valuesOnExit_[block] = std::move(values);
    }
    for (auto [phi, field] : phis_) {
      for (Block* predecessor : phi->block->predecessors) phi->inputs.push_back(valuesOnExit_[predecessor][field]);
    }
    std::erase(allocation_->block->nodes, allocation_);
    // States still name the allocation, which must not keep alive what later passes replace.
    if (allocation_->op == Op::Box) allocation_->inputs.clear();
    allocation_->state = nullptr;
    allocation_->snapshots.clear();
  }

 private:
  using Values = std::vector<Node*>;  // One for each of fields_.

  Values initialValues() {
    if (allocation_->op == Op::Box) return {allocation_->inputs[0]};
    Values values;
    for (const MemoryAccess& field : fields_) values.push_back(graph_.constant(typeOf(field.type), 0));
    return values;
  }

  Values valuesOnEntry(Block* block) {
    Values values = valuesOnExit_[block->predecessors[0]];
    for (size_t field = 0; field < values.size(); field++) {
      auto agrees = [&](Block* from) {
        return from->order < block->order && valuesOnExit_[from][field] == values[field];
      };
      if (std::ranges::all_of(block->predecessors, agrees)) continue;
      values[field] = graph_.newPhi(block, values[field]->type, {});
      phis_.emplace_back(values[field], field);
    }
    return values;
  }

  void visit(Node* node, Values& values) {
    if (node->isAccess() && withoutPi(node->object()) == allocation_) return replaceAccess(node, values);
    if (int locking = lockingBy(node, allocation_)) {
      lockDepth_ += locking;
      node->replacement = graph_.constant(Type::Condition, 1);
      return;
    }
    bool isNamed = false;
    node->forEachStateValue([&](Node* value) { isNamed |= withoutPi(value) == allocation_; });
    if (!isNamed) return;
    ObjectSnapshot& snapshot = node->snapshots.emplace_back(allocation_);
    snapshot.lockDepth = lockDepth_;
    for (size_t field = 0; field < values.size(); field++) snapshot.fields.emplace_back(fields_[field], values[field]);
  }

  void replaceAccess(Node* access, Values& values) {
    auto field = std::ranges::find(fields_, knownOffset(access, allocation_), &MemoryAccess::offset);
    Node*& value = values[field - fields_.begin()];
    if (access->op == Op::Load) {
      access->replacement = value;
    } else if (vm::stackType(field->type) == field->type) {
      access->replacement = value = access->inputs[2];
    } else {
      value = access;
      *access = {.op = Op::Narrow,
                 .type = Type::Int,
                 .id = access->id,
                 .block = access->block,
                 .inputs = {access->inputs[2]},
                 .immediate = static_cast<int64_t>(field->type)};
    }
  }

  Graph& graph_;
  Node* allocation_;
  std::vector<MemoryAccess> fields_;
  int lockDepth_ = 0;
  std::unordered_map<Block*, Values> valuesOnExit_;
  std::vector<std::pair<Node*, size_t>> phis_;
};

// By allocation id, so that the result does not depend on addresses.
using Candidates = std::map<uint32_t, std::pair<Node*, std::vector<MemoryAccess>>>;

}  // namespace

bool isReplaceable(const Node* node) {
  if (node->op == Op::New || node->op == Op::Box) return node->subject->hub->strength == gc::Strength::Strong;
  return node->op == Op::NewArray && node->inputs[0]->isConstant() &&
         static_cast<uint64_t>(node->inputs[0]->immediate) <= kMaxReplacedLength;
}

bool recordUse(const Node* user, size_t position, const Node* allocation, std::vector<MemoryAccess>& fields) {
  if (user->op == Op::Pi) return true;
  // Other threads may know a cached box.
  if (allocation->op == Op::Box) return user->op == Op::Load && user->access.alias == valueOfBox(*allocation).alias;
  if (user->op == Op::MonitorEnter || user->op == Op::MonitorExit) return true;
  std::optional<uint32_t> offset = position == 0 ? knownOffset(user, allocation) : std::nullopt;
  if (!offset) return false;
  auto field = std::ranges::find(fields, *offset, &MemoryAccess::offset);
  if (field != fields.end()) return field->type == user->access.type;
  fields.push_back({.type = user->access.type, .offset = *offset, .alias = user->access.alias});
  // Code behind a cast that is sure to fail may treat the object as anything.
  if (allocation->op == Op::NewArray)
    return user->access.alias == aliasOfElements(allocation->subject->component->basicType);
  return !isElementAlias(user->access.alias) && allocation->subject->isSubtypeOf(*fieldOf(user->access.alias).holder);
}

bool eliminateAllocations(Graph& graph) {
  Candidates candidates;
  graph.forEachNode([&](Node* node) {
    if (isReplaceable(node)) candidates[node->id].first = node;
    if (node->op == Op::Box) candidates[node->id].second = {valueOfBox(*node)};
  });
  if (candidates.empty()) return false;
  graph.forEachNode([&](Node* user) {
    for (size_t position = 0; position < user->inputs.size(); position++) {
      auto found = candidates.find(withoutPi(user->inputs[position])->id);
      if (found != candidates.end() && !recordUse(user, position, found->second.first, found->second.second)) {
        candidates.erase(found);
      }
    }
  });
  bool hasReplaced = false;
  for (auto& [id, candidate] : candidates) {
    std::optional<std::vector<int>> lockDepths = findLockDepths(graph, candidate.first);
    if (!lockDepths) continue;
    Replacer(graph, candidate.first, std::move(candidate.second)).run(*lockDepths);
    graph.applyReplacements();
    hasReplaced = true;
  }
  return hasReplaced;
}

}  // namespace ferry::jit
