// Escape analysis through merges. A phi of fresh objects, none of which is seen again but through the phi, may as well
// be a copy of whichever arrived. That makes each of them an allocation that is never merged:
//
//   phi(a, b)   becomes   c = new; c.x = phi(a.x, b.x)
//
// This is done to a whole web of phis and allocations at once, and only if scalar replacement will then remove them
// all. So the copies need no state to deoptimise in.
#include <numeric>

#include "jit/ir/emitter.h"
#include "jit/passes/escape_analysis.h"
#include "jit/passes/passes.h"

namespace ferry::jit {
namespace {

struct Web {
  std::vector<Node*> phis;
  Node* sample = nullptr;  // One of its allocations.
  std::vector<MemoryAccess> fields;
  bool escapes = false;
};

bool haveSameShape(const Node* left, const Node* right) {
  return left->op == right->op && left->subject == right->subject &&
         (left->op != Op::NewArray || left->inputs[0] == right->inputs[0]);
}

// Simplification answers these once the object is an allocation.
bool asksOnlyForType(const Node* user, const Node* allocation) {
  if (user->op == Op::ClassWord) return allocation->subject->super != nullptr;
  if (user->op == Op::ArrayLength) return allocation->op == Op::NewArray;
  return user->op == Op::InstanceOf || (user->op == Op::Equal && withoutPi(user->inputs[1])->isConstant());
}

class Merger {
 public:
  explicit Merger(Graph& graph) : graph_(graph), leaders_(graph.nodeCount()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  bool run() {
    findWebs();
    if (webs_.empty()) return false;
    graph_.forEachNode([&](Node* user) { recordUsesBy(user); });
    std::erase_if(webs_, [&](const auto& entry) {
      const Web& web = entry.second;
      return web.escapes || !std::ranges::all_of(web.phis, [&](Node* phi) { return takesOverItsInputs(phi); });
    });
    for (auto& [leader, web] : webs_) {
      for (Node* phi : web.phis) copyAt(phi, web);
    }
    graph_.applyReplacements();
    return !webs_.empty();
  }

 private:
  uint32_t leaderOf(Node* value) {
    uint32_t id = withoutPi(value)->id;
    while (leaders_[id] != id) id = leaders_[id] = leaders_[leaders_[id]];
    return id;
  }

  void findWebs() {
    std::vector<Node*> phis;
    for (Block* block : graph_.blocks) {
      std::ranges::copy_if(block->phis, std::back_inserter(phis),
                           [](Node* phi) { return phi->type == Type::Reference; });
    }
    for (Node* phi : phis) {
      for (Node* input : phi->inputs) leaders_[leaderOf(input)] = leaderOf(phi);
    }
    for (Node* phi : phis) {
      Web& web = webs_[leaderOf(phi)];
      web.phis.push_back(phi);
      for (Node* input : phi->inputs) {
        Node* source = withoutPi(input);
        if (source->op == Op::Phi) continue;
        if (web.sample == nullptr) web.sample = source;
        web.escapes |= !isReplaceable(source) || !haveSameShape(source, web.sample);
      }
    }
    std::erase_if(webs_, [](const auto& entry) { return entry.second.escapes || entry.second.sample == nullptr; });
  }

  void recordUsesBy(Node* user) {
    for (size_t position = 0; position < user->inputs.size(); position++) {
      Node* value = withoutPi(user->inputs[position]);
      auto found = webs_.find(leaderOf(value));
      if (found == webs_.end() || user->op == Op::Pi) continue;
      Web& web = found->second;
      usingBlocks_[value].push_back(user->op == Op::Phi ? user->block->predecessors[position] : user->block);
      if (user->op == Op::Phi || asksOnlyForType(user, web.sample)) continue;
      bool locks = user->op == Op::MonitorEnter || user->op == Op::MonitorExit;
      web.escapes |= locks || !recordUse(user, position, web.sample, web.fields);
    }
    user->forEachStateValue([&](Node* value) {
      if (webs_.contains(leaderOf(value))) usingBlocks_[withoutPi(value)].push_back(user->block);
    });
  }

  bool isLiveOnEntry(Node* value, const Block* where) {
    std::vector<bool> isSeen(graph_.blocks.size());
    for (std::vector<Block*> work = usingBlocks_[value]; !work.empty();) {
      Block* block = work.back();
      work.pop_back();
      if (block == value->block || isSeen[block->order]) continue;
      if (block == where) return true;
      isSeen[block->order] = true;
      work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
    }
    return false;
  }

  bool takesOverItsInputs(Node* phi) {
    for (size_t edge = 0; edge < phi->inputs.size(); edge++) {
      Node* input = withoutPi(phi->inputs[edge]);
      auto sharesInput = [&](Node* other) { return other != phi && withoutPi(other->inputs[edge]) == input; };
      if (isLiveOnEntry(input, phi->block) || std::ranges::any_of(phi->block->phis, sharesInput)) return false;
    }
    return true;
  }

  void copyAt(Node* phi, const Web& web) {
    Block* block = phi->block;
    auto access = [&](Op op, Type type, Node* object, MemoryAccess field) {
      Node* node = graph_.newNode(op, type, {object, graph_.longConstant(0)});
      node->access = field;
      return node;
    };
    auto arriving = [&](MemoryAccess field) {
      Node* merged = graph_.newPhi(block, typeOf(field.type), {});
      for (size_t edge = 0; edge < phi->inputs.size(); edge++) {
        Emitter out(graph_, block->predecessors[edge]);
        merged->inputs.push_back(out.append(access(Op::Load, merged->type, phi->inputs[edge], field)));
      }
      return merged;
    };
    Node* copy = phi->replacement = graph_.newNode(web.sample->op, Type::Reference, web.sample->inputs);
    copy->subject = web.sample->subject;
    copy->facts = web.sample->facts;
    if (copy->op == Op::Box) {
      copy->inputs[0] = arriving(valueOfBox(*copy));
    } else {
      for (const MemoryAccess& field : web.fields) {
        block->prepend(access(Op::Store, Type::Void, copy, field))->inputs.push_back(arriving(field));
      }
    }
    block->prepend(copy);
  }

  Graph& graph_;
  std::vector<uint32_t> leaders_;  // By node id: sets of the values that phis connect.
  std::map<uint32_t, Web> webs_;
  std::map<Node*, std::vector<Block*>> usingBlocks_;
};

}  // namespace

bool mergeAllocations(Graph& graph) { return Merger(graph).run(); }

}  // namespace ferry::jit
