// A frame that holds types in place of values, and the effect of each instruction on it.
//
// Invariant: on the stack, Unusable is only ever the second half of a long or a double. Among the locals, a Long or
// Double is always followed by its own second half.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "vm/bytecode/bytecode.h"
#include "vm/classfile/class_file.h"

namespace ferry::vm {

// A long or double takes two slots: the first has the type, the second is Unusable.
enum class SlotType : uint8_t { Unusable, Int, Float, Long, Double, Reference, ReturnAddress };

struct AbstractSlot {
  SlotType type = SlotType::Unusable;
  uint16_t returnBci = 0;  // Not 0 exactly for a ReturnAddress, which follows a jsr.

  bool operator==(const AbstractSlot&) const = default;
};

struct AbstractFrame {
  std::vector<AbstractSlot> locals;
  std::vector<AbstractSlot> stack;

  // With the arguments in its locals.
  static AbstractFrame onEntry(const MethodInfo& method);

  // Applies an instruction, or says why it cannot run on this frame.
  std::optional<std::string> execute(const ConstantPool& pool, const MethodInfo& method, const Bytecode& instruction);
};

}  // namespace ferry::vm
