#include "vm/threads/handle_stack.h"

namespace ferry::vm {
namespace {

constexpr size_t kSlotsInFirstBlock = 1024;

size_t slotsIn(size_t block) { return kSlotsInFirstBlock << block; }

}  // namespace

HandleStack::Range HandleStack::block(size_t index) const {
  return {blocks_[index].get(), blocks_[index].get() + slotsIn(index)};
}

HandleStack::Range HandleStack::usedPartOf(size_t index) const {
  return index + 1 == blocksInUse_ ? Range{current_.begin, top_} : block(index);
}

void HandleStack::enterNextBlock() {
  // The extra slot keeps a block's end from being the next one's beginning.
  if (blocksInUse_ == blocks_.size()) {
    blocks_.push_back(std::make_unique_for_overwrite<gc::Object*[]>(slotsIn(blocksInUse_) + 1));
  }
  current_ = block(blocksInUse_++);
  top_ = current_.begin;
}

void HandleStack::returnToBlockOf(Root mark) {
  while (!current_.holds(mark)) current_ = block(--blocksInUse_ - 1);
  // One spare block stays, for a loop that crosses the boundary in each round.
  blocks_.resize(blocksInUse_ + 1);
}

bool HandleStack::wasPushedSince(Root mark, Root root) const {
  for (size_t index = blocksInUse_; index-- > 0;) {
    Range used = usedPartOf(index);
    bool isOldest = used.holds(mark);
    if (isOldest) used.begin = mark;
    if (used.holds(root) && root != used.end) return true;
    if (isOldest) break;
  }
  return false;
}

void HandleStack::visit(gc::RootVisitor& visitor) const {
  for (size_t index = 0; index < blocksInUse_; index++) {
    Range used = usedPartOf(index);
    for (Root root = used.begin; root != used.end; root++) visitor.visit(root);
  }
}

}  // namespace ferry::vm
