// Decodes one instruction into a normal form, so that consumers see one spelling of each operation:
//
//   wide                      folded into the instruction that it widens
//   xload_n, xstore_n         xload, xstore
//   iconst_n, bipush          sipush (lconst_n, fconst_n and dconst_n stay as they are)
//   ldc_w, ldc2_w             ldc
//   goto_w, jsr_w             goto_, jsr
//
// Decoding checks nothing: the code must be trusted, or have passed checkCodeStructure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "vm/bytecode/opcode.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/descriptor.h"

namespace ferry::vm {

struct Bytecode {
  Opcode opcode;
  uint32_t bci;
  uint32_t nextBci;
  int32_t operand;   // A constant, a local, a pool index, newarray's type, or a branch's absolute target.
  int32_t operand2;  // iinc's delta, multianewarray's dimensions, or invokeinterface's count.
};

Bytecode decodeBytecode(Bytes code, uint32_t bci);

// The length of the instruction at `bci`, or nothing if it is unknown, malformed or cut short. Safe on any bytes.
std::optional<uint32_t> checkedInstructionLength(Bytes code, uint32_t bci);

// A view of a tableswitch or a lookupswitch. Keys ascend, and targets are absolute.
class SwitchTable {
 public:
  SwitchTable(Bytes code, uint32_t bci);

  uint32_t size() const { return size_; }
  int32_t key(uint32_t index) const;
  uint32_t target(uint32_t index) const;
  uint32_t defaultTarget() const { return defaultTarget_; }
  uint32_t nextBci() const { return nextBci_; }

 private:
  const uint8_t* entries_;
  bool dense_;
  uint32_t bci_;
  uint32_t size_;
  int32_t firstKey_;
  uint32_t defaultTarget_;
  uint32_t nextBci_;
};

// Void if the operand names no type.
BasicType newarrayElementType(int32_t operand);

// How an instruction uses the local that is its operand.
struct LocalAccess {
  uint8_t slots = 0;  // 0 if it uses none.
  bool reads = false;
  bool writes = false;
};

// Takes an opcode in normal form.
LocalAccess localAccessOf(Opcode opcode);

// Calls `visit` with each bci that the instruction names as a target, repeats included.
template <typename Visit>
void forEachTarget(Bytes code, const Bytecode& instruction, Visit visit) {
  Flow flow = opcodeInfo(instruction.opcode).flow;
  if (flow == Flow::Branch || flow == Flow::Jump || flow == Flow::Subroutine) {
    visit(static_cast<uint32_t>(instruction.operand));
  } else if (flow == Flow::Switch) {
    SwitchTable table(code, instruction.bci);
    for (uint32_t i = 0; i < table.size(); i++) visit(table.target(i));
    visit(table.defaultTarget());
  }
}

// The static constraints of JVMS 4.9.1. Gives the first fault, with its bci; the caller adds the method's name.
std::optional<std::string> checkCodeStructure(const ClassFile& classFile, const MethodInfo& method);

}  // namespace ferry::vm
