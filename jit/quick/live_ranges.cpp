#include "jit/quick/live_ranges.h"

namespace ferry::jit::quick {
namespace {

template <typename Visit>
void visitValues(Node* input, const Visit& visit) {
  input = withoutPi(input);
  if (input->isAnyConstant()) return;
  if (!isTestedInPlace(input)) return visit(input);
  for (Node* operand : input->inputs) visitValues(operand, visit);
}

template <typename Visit>
void forEachUse(Node* node, const Visit& visit) {
  if (node->op == Op::Pi || isTestedInPlace(node)) return;
  for (Node* input : node->inputs) visitValues(input, visit);
  node->forEachStateValue([&](Node* value) { visitValues(value, visit); });
}

// The values that the block hands to its successor's phis count as used by its terminator.
template <typename Visit>
void forEachPhiInput(const Block* block, const Visit& visit) {
  if (block->successors.size() != 1) return;
  const Block* merge = block->successors[0];
  size_t edge = std::ranges::find(merge->predecessors, block) - merge->predecessors.begin();
  for (Node* phi : merge->phis) visitValues(phi->inputs[edge], visit);
}

}  // namespace

// Each value is followed back from its uses to its definition (Brandner and others, "Computing liveness sets for
// SSA-form programs").
LiveRanges::LiveRanges(Graph& graph)
    : liveOnEntry_(graph.blocks.size()), lastBlock_(graph.nodeCount()), lastUse_(graph.nodeCount()) {
  std::vector<std::pair<Node*, Block*>> uses;
  for (Block* block : graph.blocks) {
    size_t first = uses.size();
    auto note = [&](Node* value) {
      if (value->block != block && std::exchange(lastUse_[value->id], first + 1) != first + 1)
        uses.emplace_back(value, block);
    };
    for (Node* node : block->nodes) forEachUse(node, note);
    forEachUse(block->terminator, note);
    forEachPhiInput(block, note);
    block->forEachNode([&](Node* node) { lastBlock_[node->id] = block->order; });
    for (Node* phi : block->phis) {
      for (Block* from : block->predecessors) lastBlock_[phi->id] = std::max(lastBlock_[phi->id], from->order);
    }
  }
  std::ranges::sort(uses, {}, [](const auto& use) { return use.first->id; });
  for (auto [value, block] : uses) addUse(value, block);
  std::ranges::fill(lastUse_, 0);
}

// All the uses of one value come in a row, so a block that has seen it has it last.
void LiveRanges::addUse(Node* value, Block* where) {
  for (work_ = {where}; !work_.empty();) {
    Block* block = work_.back();
    work_.pop_back();
    lastBlock_[value->id] = std::max(lastBlock_[value->id], block->order);
    std::vector<Node*>& live = liveOnEntry_[block->order];
    if (block == value->block || (!live.empty() && live.back() == value)) continue;
    live.push_back(value);
    work_.insert(work_.end(), block->predecessors.begin(), block->predecessors.end());
  }
}

void LiveRanges::beginBlock(const Block* block) {
  position_ += 2;
  uint32_t position = position_;
  auto use = [&](Node* value) { lastUse_[value->id] = position; };
  for (Node* node : block->nodes) {
    position++;
    forEachUse(node, use);
  }
  position++;
  forEachUse(block->terminator, use);
  forEachPhiInput(block, use);
  position++;
  for (const Block* successor : block->successors) std::ranges::for_each(liveOnEntry(successor), use);
}

}  // namespace ferry::jit::quick
