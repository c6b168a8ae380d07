// The basic blocks of a method and the edges between them.
//
// Invariant: the blocks tile the code in bci order, and a try range covers all of a block or none of it. Unreachable
// code has blocks too. The code must be trusted, or have passed checkCodeStructure.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/classfile/class_file.h"

namespace ferry::vm {

struct BasicBlock {
  uint32_t startBci = 0;
  uint32_t lastBci = 0;  // Of the last instruction.
  uint32_t endBci = 0;   // Exclusive.
  bool isHandler = false;
  // Block indices, without repeats. A jsr leads to its subroutine, and a ret to what follows every jsr of the method.
  std::vector<uint32_t> successors;
  // The blocks of the handlers that cover this one, in the order of the exception table, without repeats.
  std::vector<uint32_t> handlers;
};

class ControlFlow {
 public:
  explicit ControlFlow(const Code& code);

  const std::vector<BasicBlock>& blocks() const { return blocks_; }
  // Of the block that contains `bci`.
  uint32_t blockIndexAt(uint32_t bci) const;
  bool hasSubroutines() const { return hasSubroutines_; }

 private:
  void addSuccessors(Bytes code);
  void addHandlers(const Code& code);

  std::vector<BasicBlock> blocks_;
  bool hasSubroutines_ = false;
};

}  // namespace ferry::vm
