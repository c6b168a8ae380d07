// The opcodes, and what opcodes.def says about each.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

namespace ferry::vm {

enum class Opcode : uint8_t {
#define OP(name, byte, ...) name = byte,
#include "vm/bytecode/opcodes.def"
#undef OP
};

// What follows the opcode's byte.
enum class Operands : uint8_t {
  None,
  Immediate8,
  Immediate16,
  Local,
  Increment,  // A local and a signed byte.
  Pool8,
  Pool16,
  InterfaceCall,  // A pool index, the count of argument slots, and a zero.
  DynamicCall,    // A pool index and two zeros.
  ArrayType,
  MultiArray,  // A pool index and the count of dimensions.
  Branch16,
  Branch32,
  TableSwitch,
  LookupSwitch,
  Wide,  // Another instruction, with operands of twice the width.
};

// Where control goes afterwards, exceptions aside.
enum class Flow : uint8_t {
  Next,
  Branch,  // To the target or to the next instruction.
  Jump,
  Switch,
  Subroutine,
  SubroutineReturn,
  Return,
  Throw,
};

struct OpcodeInfo {
  std::string_view name;  // As the JVMS spells it: "goto", not "goto_".
  Operands operands;
  std::string_view pops;
  std::string_view pushes;
  Flow flow;
};

// A name that is a C++ keyword has a trailing underscore in opcodes.def.
constexpr std::string_view mnemonicOf(std::string_view identifier) {
  return identifier.substr(0, identifier.size() - identifier.ends_with('_'));
}

// Indexed by the opcode's byte: the bytes have no gaps.
inline constexpr OpcodeInfo kOpcodeInfos[] = {
#define OP(name, byte, operands, pops, pushes, flow) {mnemonicOf(#name), Operands::operands, pops, pushes, Flow::flow},
#include "vm/bytecode/opcodes.def"
#undef OP
};

constexpr bool isOpcode(uint8_t byte) { return byte < std::size(kOpcodeInfos); }

constexpr const OpcodeInfo& opcodeInfo(Opcode opcode) { return kOpcodeInfos[static_cast<uint8_t>(opcode)]; }

}  // namespace ferry::vm
