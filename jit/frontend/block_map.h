// The order in which a method's bytecode is parsed: each block after all its predecessors, back edges aside.
//
// Entering in the middle of a loop nest would spoil the nest. So for on-stack replacement, the rest of the current
// iteration of each enclosing loop is peeled off: those blocks appear here more than once.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "vm/bytecode/liveness.h"
#include "vm/calls/decoded_code.h"

namespace ferry::jit {

struct BytecodeBlock {
  const vm::BasicBlock* code;
  // As indices into BlockMap::blocks. A handler that would be reached by going backwards is left out.
  std::vector<uint32_t> successors;
  std::vector<uint32_t> predecessors;
  bool isLoopHeader = false;
  std::vector<uint32_t> loopBlocks;  // In order, and so the header first.
  std::vector<bool> localsWrittenInLoop;
  double iterationsPerEntry = 1;
};

class BlockMap {
 public:
  // Null if the method has subroutines, monitors that may not balance, or a loop with two entries.
  static std::unique_ptr<BlockMap> build(vm::Method& method, uint32_t entryBci);

  // The successor of `from` that starts at `bci`, if there is one.
  std::optional<uint32_t> successorAt(uint32_t from, uint32_t bci) const;
  // Whether every path from the block ends in an athrow.
  bool onlyThrows(const vm::Code& code, uint32_t index) const;
  bool hasLoops() const { return hasLoops_; }
  bool isLive(uint32_t local, uint32_t bci) const { return liveness_.liveLocalsAt(bci)[local]; }

  std::vector<BytecodeBlock> blocks;  // The entry is first.

 private:
  explicit BlockMap(const vm::Code& code) : flow_(code), liveness_(code, flow_) {}

  vm::ControlFlow flow_;
  vm::Liveness liveness_;
  bool hasLoops_ = false;
};

}  // namespace ferry::jit
