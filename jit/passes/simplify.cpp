#include <algorithm>
#include <unordered_map>

#include "jit/ir/emitter.h"
#include "jit/passes/passes.h"

namespace ferry::jit {
namespace {

// The one value that the phi merges, besides itself; null if there are several.
Node* onlyInput(Node* phi) {
  Node* first = withoutPi(phi->inputs[0]);
  auto isNothingNew = [&](Node* input) { return withoutPi(input) == first || withoutPi(input) == phi; };
  return std::ranges::all_of(phi->inputs, isNothingNew) ? first : nullptr;
}

void removeNeedlessPhis(Graph& graph) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (Block* block : graph.blocks) {
      for (Node* phi : block->phis) {
        Node* value = phi->replacement == nullptr ? onlyInput(phi) : nullptr;
        if (value == nullptr) continue;
        changed = true;
        // What each path had checked holds only from here on.
        bool hasFacts = phi->facts.isNonNull || phi->facts.type != nullptr;
        phi->replacement = hasFacts ? block->prepend(graph.newNode(Op::Pi, phi->type, {value})) : value;
        if (hasFacts) phi->replacement->facts = phi->facts;
      }
    }
  }
}

// A Pi does not change a value, so two nodes that differ only in those compute the same.
struct SameComputation {
  size_t operator()(const Node* node) const {
    size_t hash = static_cast<size_t>(node->op) + 31 * node->immediate;
    for (Node* input : node->inputs) hash = 31 * hash + withoutPi(input)->id;
    return hash;
  }
  bool operator()(const Node* left, const Node* right) const {
    return left->op == right->op && left->type == right->type && left->immediate == right->immediate &&
           left->symbol == right->symbol && left->subject == right->subject &&
           std::ranges::equal(left->inputs, right->inputs, {}, withoutPi, withoutPi);
  }
};

class ValueNumbering {
 public:
  explicit ValueNumbering(Graph& graph) : graph_(graph) {}

  void visit(Block* block) {
    learnFromBranch(block);
    for (Node* node : block->nodes) {
      if (node->op == Op::Check) {
        visitCheck(node);
      } else if (node->effect() == Effect::Pure) {
        node->replacement = fold(graph_, *node);
        if (node->replacement == nullptr && node->op != Op::Pi) node->replacement = findEqual(node);
      }
    }
    if (block->terminator->op != Op::Branch) return;
    Node*& condition = block->terminator->inputs[0];
    for (bool truth : {false, true}) {
      if (findProof(condition, truth, block) != nullptr) condition = graph_.constant(Type::Condition, truth ? 1 : 0);
    }
  }

 private:
  struct Claim {
    Node* condition;
    bool truth;
    auto operator<=>(const Claim&) const = default;
  };

  static Claim claim(Node* condition, bool truth) {
    condition = current(condition);
    return condition->op == Op::Not ? claim(condition->inputs[0], !truth) : Claim{condition, truth};
  }

  void learnFromBranch(Block* block) {
    Block* from = block->dominator;
    if (block->predecessors.size() != 1 || from->terminator->op != Op::Branch) return;
    // A pinned node stands in for the check that the branch makes needless.
    Node* anchor = block->prepend(graph_.newNode(Op::Pi, Type::Condition, {graph_.constant(Type::Condition, 1)}));
    proofs_.emplace(claim(from->terminator->inputs[0], from->successors[0] == block), anchor);
  }

  void visitCheck(Node* check) {
    Node* condition = current(check->inputs[0]);
    check->replacement = condition->isConstant(1) ? condition : findProof(condition, true, check->block);
    if (check->replacement == nullptr) proofs_.emplace(claim(condition, true), check);
  }

  Node* findProof(Node* condition, bool truth, const Block* where) {
    for (auto [proof, end] = proofs_.equal_range(claim(condition, truth)); proof != end; ++proof) {
      if (proof->second->block->dominates(where)) return proof->second;
    }
    return nullptr;
  }

  Node* findEqual(Node* node) {
    std::vector<Node*>& equals = computed_[node];
    for (Node* earlier : equals) {
      if (earlier->block->dominates(node->block)) return earlier;
    }
    equals.push_back(node);
    return nullptr;
  }

  Graph& graph_;
  std::unordered_map<const Node*, std::vector<Node*>, SameComputation, SameComputation> computed_;
  std::multimap<Claim, Node*> proofs_;
};

void removeDeadNodes(Graph& graph) {
  std::vector<bool> isLive(graph.nodeCount());
  std::vector<Node*> work;
  auto mark = [&](Node* node) {
    if (!isLive[node->id]) work.push_back(node);
    isLive[node->id] = true;
  };
  graph.forEachNode([&](Node* node) {
    if (node->effect() > Effect::Reads) mark(node);
  });
  while (!work.empty()) {
    Node* node = work.back();
    work.pop_back();
    std::ranges::for_each(node->inputs, mark);
    node->forEachStateValue(mark);
  }
  for (Block* block : graph.blocks) {
    std::erase_if(block->phis, [&](Node* node) { return !isLive[node->id]; });
    std::erase_if(block->nodes, [&](Node* node) { return !isLive[node->id]; });
  }
}

}  // namespace

void simplify(Graph& graph) {
  removeNeedlessPhis(graph);
  graph.applyReplacements();
  ValueNumbering numbering(graph);
  for (Block* block : graph.blocks) numbering.visit(block);
  graph.applyReplacements();
  removeDeadNodes(graph);
}

}  // namespace ferry::jit
