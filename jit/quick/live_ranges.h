// Where each value of a graph is still needed.
//
// A Pi and a pure condition are no values here. Using the one uses what it stands for, and the other is worked out from
// its operands wherever it is tested.
#pragma once

#include "jit/ir/graph.h"

namespace ferry::jit::quick {

inline bool isTestedInPlace(const Node* node) {
  return node->type == Type::Condition && node->effect() == Effect::Pure;
}

class LiveRanges {
 public:
  explicit LiveRanges(Graph& graph);

  // Blocks are visited in their order, and in each the nodes.
  void beginBlock(const Block* block);
  void nextNode() { position_++; }

  // Without the block's phis.
  const std::vector<Node*>& liveOnEntry(const Block* block) const { return liveOnEntry_[block->order]; }
  // Whether a value of the current block is needed by the current node or later; and later.
  bool isNeeded(const Node* value) const { return lastUse_[value->id] >= position_; }
  bool isNeededLater(const Node* value) const { return lastUse_[value->id] > position_; }
  // The order of the last block that has to do with the value.
  uint32_t lastBlock(const Node* value) const { return lastBlock_[value->id]; }

 private:
  void addUse(Node* value, Block* where);

  std::vector<std::vector<Node*>> liveOnEntry_;  // By block order.
  std::vector<uint32_t> lastBlock_;              // By node id.
  std::vector<uint32_t> lastUse_;                // Positions run on from block to block.
  std::vector<Block*> work_;
  uint32_t position_ = 0;
};

}  // namespace ferry::jit::quick
