// A method's StackMapTable (JVMS 4.7.4), with each frame written out in full.
#pragma once

#include <span>

#include "vm/verifier/type_system.h"

namespace ferry::vm::verifier {

class StackMap {
 public:
  struct Entry {
    uint32_t bci;
    uint32_t localsStart;
    uint32_t localCount;
    uint32_t stackStart;
    uint32_t stackCount;
    bool thisIsUninitialized;
  };

  // `entry` is the frame at the method's start. Rejects a malformed table.
  StackMap(TypeSystem& types, const Code& code, const Frame& entry, Budget& budget);

  // In the order of their bcis, which need not be those of instructions.
  std::span<const Entry> entries() const { return entries_; }
  // Null if there is none.
  const Entry* find(uint32_t bci) const;
  std::span<const Type> localsOf(const Entry& entry) const {
    return {slots_.data() + entry.localsStart, entry.localCount};
  }
  std::span<const Type> stackOf(const Entry& entry) const {
    return {slots_.data() + entry.stackStart, entry.stackCount};
  }

 private:
  class Reader;

  std::vector<Entry> entries_;
  std::vector<Type> slots_;  // Frames with the same locals share them.
};

}  // namespace ferry::vm::verifier
