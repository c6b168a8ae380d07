// The basic type of every local and stack slot at every instruction: what the collector needs to find a frame's
// references, and what on-stack replacement needs to carry a frame into compiled code.
//
// Invariant: a slot has a type here only if it holds a value of that type on every path to the instruction. Any other
// slot is Unusable, and the analysis has shown that the method never reads it.
//
// Inside a jsr subroutine a local can be a reference for one caller and an int for another. So states that hold
// different return addresses are never merged: each arrangement of return addresses is a context with its own types
// (Coglio, "Simple verification technique for complex Java bytecode subroutines", 2004).
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "vm/bytecode/abstract_frame.h"
#include "vm/classfile/class_file.h"

namespace ferry::vm {

struct FrameTypes {
  std::vector<SlotType> locals;  // Always max_locals of them.
  std::vector<SlotType> stack;   // Deepest first.

  bool operator==(const FrameTypes&) const = default;
};

class TypeFlow {
 public:
  // The analysis, or what is wrong with the code and at which bci. The method must have code, and be trusted or have
  // passed checkCodeStructure. Both arguments must outlive the result.
  static std::variant<TypeFlow, std::string> analyze(const ClassFile& classFile, const MethodInfo& method);

  // Whether code without subroutines is sure to be within the analysis's limit on memory.
  static bool isSmall(const Code& code);

  bool isReachable(uint32_t bci) const;

  // The state before the reachable instruction at `bci`. In a method with subroutines, the slots of the live frame
  // (both ascending; a return address is the bci after its jsr) choose the context. Without them, the answer is what
  // all contexts agree on.
  FrameTypes typesAt(uint32_t bci, const uint64_t* locals = nullptr, const uint64_t* stack = nullptr) const;

 private:
  friend class TypeFlowSolver;

  struct Block {
    uint32_t startBci;
    std::vector<AbstractFrame> entryStates;  // One for each context; none if the block is unreachable.
  };

  TypeFlow(const ClassFile& classFile, const MethodInfo& method) : classFile_(&classFile), method_(&method) {}

  const Block& blockAt(uint32_t bci) const;

  const ClassFile* classFile_;
  const MethodInfo* method_;
  std::vector<Block> blocks_;
};

}  // namespace ferry::vm
