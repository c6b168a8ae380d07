// The number that an instruction pushes, whichever of the many spellings it uses.
#pragma once

#include <bit>
#include <optional>

#include "vm/bytecode/bytecode.h"

namespace ferry::vm {

struct NumericConstant {
  BasicType type;  // Reference for null.
  uint64_t bits;   // Zero-extended.
};

// Nothing for any other instruction, including an ldc of an object or of a dynamic constant.
inline std::optional<NumericConstant> numericConstantOf(const ConstantPool& pool, const Bytecode& bytecode) {
  auto after = [&](Opcode first) { return static_cast<int>(bytecode.opcode) - static_cast<int>(first); };
  switch (bytecode.opcode) {
    case Opcode::aconst_null: return {{BasicType::Reference, 0}};
    case Opcode::sipush: return {{BasicType::Int, static_cast<uint32_t>(bytecode.operand)}};
    case Opcode::lconst_0:
    case Opcode::lconst_1: return {{BasicType::Long, static_cast<uint64_t>(after(Opcode::lconst_0))}};
    case Opcode::fconst_0:
    case Opcode::fconst_1:
    case Opcode::fconst_2:
      return {{BasicType::Float, std::bit_cast<uint32_t>(static_cast<float>(after(Opcode::fconst_0)))}};
    case Opcode::dconst_0:
    case Opcode::dconst_1:
      return {{BasicType::Double, std::bit_cast<uint64_t>(static_cast<double>(after(Opcode::dconst_0)))}};
    case Opcode::ldc: {
      auto index = static_cast<uint16_t>(bytecode.operand);
      if (pool.tag(index) < ConstantTag::Integer || pool.tag(index) > ConstantTag::Double) return std::nullopt;
      return {{basicTypeOf(pool.valueDescriptor(index)), pool.bits(index)}};
    }
    default: return std::nullopt;
  }
}

}  // namespace ferry::vm
