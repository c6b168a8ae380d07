// Lets compiled code go on after a load or store that failed; see vm/threads/memory_faults.h.
//
// The code runs a little further before the error is thrown, and may rely on the range of what it loaded, as when a
// byte indexes a table of 256 without a check. So a register that the instruction would have filled becomes zero.
#include <Zydis/Zydis.h>

#include <array>

#include "vm/threads/memory_faults.h"

namespace ferry::jit {
namespace {

// In the order of their encoding.
constexpr std::array kGeneralRegisters{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                       REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

void clearIfLoaded(const ZydisDecodedOperand& operand, mcontext_t& registers) {
  if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER || operand.actions != ZYDIS_OPERAND_ACTION_WRITE) return;
  ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand.reg.value);
  if (ZydisRegisterGetClass(whole) != ZYDIS_REGCLASS_GPR64) return;
  registers.gregs[kGeneralRegisters[whole - ZYDIS_REGISTER_RAX]] = 0;
}

bool skipInstruction(mcontext_t& registers) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction instruction;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, pointerAt<void>(registers.gregs[REG_RIP]),
                                         ZYDIS_MAX_INSTRUCTION_LENGTH, &instruction, operands.data()))) {
    return false;
  }
  clearIfLoaded(operands[0], registers);
  registers.gregs[REG_RIP] += instruction.length;
  return true;
}

[[gnu::constructor]] void install() { vm::skipInstruction = skipInstruction; }

}  // namespace
}  // namespace ferry::jit
