// A backward dataflow analysis. Sets at block entries grow until they settle; one more walk records every
// instruction's.
#include "vm/bytecode/liveness.h"

#include <algorithm>

#include "vm/bytecode/bytecode.h"

namespace ferry::vm {
namespace {

using LocalSet = std::vector<uint64_t>;

void addAll(LocalSet& set, const LocalSet& other) {
  for (size_t i = 0; i < set.size(); i++) set[i] |= other[i];
}

class LivenessSolver {
 public:
  LivenessSolver(const Code& code, const ControlFlow& flow, uint32_t words)
      : blocks_(flow.blocks()), instructions_(blocks_.size()), liveIn_(blocks_.size(), LocalSet(words)) {
    for (size_t index = 0; index < blocks_.size(); index++) {
      for (uint32_t bci = blocks_[index].startBci; bci < blocks_[index].endBci;) {
        bci = instructions_[index].emplace_back(decodeBytecode(code.bytecode, bci)).nextBci;
      }
    }
  }

  void solve() {
    for (bool changed = true; changed;) {
      changed = false;
      for (size_t index = blocks_.size(); index-- > 0;) {
        walkBackwards(index, [](uint32_t, const LocalSet&) {});
        changed |= live_ != liveIn_[index];
        liveIn_[index] = live_;
      }
    }
  }

  // Calls `visit` with each bci of the block and the locals that are live before it.
  template <typename Visit>
  void walkBackwards(size_t index, Visit visit) {
    liveInHandlers_.assign(liveIn_[index].size(), 0);
    for (uint32_t handler : blocks_[index].handlers) addAll(liveInHandlers_, liveIn_[handler]);
    live_ = liveInHandlers_;
    for (uint32_t successor : blocks_[index].successors) addAll(live_, liveIn_[successor]);

    for (size_t i = instructions_[index].size(); i-- > 0;) {
      const Bytecode& instruction = instructions_[index][i];
      LocalAccess access = localAccessOf(instruction.opcode);
      for (int local = instruction.operand, left = access.slots; left > 0; local++, left--) {
        uint64_t bit = uint64_t{1} << local % 64;
        // A store does not end the life of a value that a handler could still read.
        bool isLive = access.reads || (liveInHandlers_[local / 64] & bit);
        live_[local / 64] = isLive ? live_[local / 64] | bit : live_[local / 64] & ~bit;
      }
      visit(instruction.bci, live_);
    }
  }

 private:
  const std::vector<BasicBlock>& blocks_;
  std::vector<std::vector<Bytecode>> instructions_;  // By block.
  std::vector<LocalSet> liveIn_;                     // By block.
  LocalSet live_;
  LocalSet liveInHandlers_;
};

}  // namespace

Liveness::Liveness(const Code& code, const ControlFlow& flow)
    : localCount_(code.maxLocals), wordsPerRow_(localCount_ / 64 + 1), rowAt_(code.bytecode.size()) {
  LivenessSolver solver(code, flow, wordsPerRow_);
  solver.solve();
  for (size_t index = 0; index < flow.blocks().size(); index++) {
    solver.walkBackwards(index, [&](uint32_t bci, const LocalSet& live) {
      if (rows_.empty() || !std::equal(live.begin(), live.end(), rows_.end() - wordsPerRow_)) {
        rows_.insert(rows_.end(), live.begin(), live.end());
      }
      rowAt_[bci] = static_cast<uint16_t>(rows_.size() / wordsPerRow_ - 1);
    });
  }
}

}  // namespace ferry::vm
