// Which locals may still be read, at each instruction.
//
// Invariant: a local that is not live is written before it is read on every path from here, counting an edge from each
// instruction to the handlers that cover it. Both slots of a live long or double are live.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/bytecode/control_flow.h"
#include "vm/classfile/class_file.h"

namespace ferry::vm {

// A view into a Liveness, indexed by local.
class LiveLocals {
 public:
  LiveLocals(const uint64_t* words, uint32_t size) : words_(words), size_(size) {}

  bool operator[](uint32_t local) const { return words_[local / 64] >> (local % 64) & 1; }
  uint32_t size() const { return size_; }

 private:
  const uint64_t* words_;
  uint32_t size_;
};

class Liveness {
 public:
  // Keeps neither argument.
  Liveness(const Code& code, const ControlFlow& flow);
  explicit Liveness(const Code& code) : Liveness(code, ControlFlow(code)) {}

  // Before the instruction at `bci`. Takes constant time.
  LiveLocals liveLocalsAt(uint32_t bci) const {
    return {rows_.data() + size_t{rowAt_[bci]} * wordsPerRow_, localCount_};
  }

 private:
  uint32_t localCount_;
  uint32_t wordsPerRow_;
  std::vector<uint64_t> rows_;   // Bit sets; neighbouring instructions with the same set share one.
  std::vector<uint16_t> rowAt_;  // By bci.
};

}  // namespace ferry::vm
