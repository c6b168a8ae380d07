// Decoding is driven by two tables: the operands of each opcode, and its normal form.
#include "vm/bytecode/bytecode.h"

#include <array>

namespace ferry::vm {
namespace {

int32_t loadS1(const uint8_t* bytes) { return static_cast<int8_t>(*bytes); }
int32_t loadS2(const uint8_t* bytes) { return static_cast<int16_t>(loadU2(bytes)); }
int32_t loadS4(const uint8_t* bytes) { return static_cast<int32_t>(loadU4(bytes)); }

constexpr int byteOf(Opcode opcode) { return static_cast<uint8_t>(opcode); }

struct NormalForm {
  Opcode opcode;
  int8_t implicitOperand;
};

constexpr auto kNormalForms = [] {
  using enum Opcode;
  std::array<NormalForm, std::size(kOpcodeInfos)> forms{};
  auto set = [&](int byte, int normal, int operand = 0) {
    forms[byte] = {static_cast<Opcode>(normal), static_cast<int8_t>(operand)};
  };
  for (int byte = 0; isOpcode(byte); byte++) set(byte, byte);
  for (int value = -1; value <= 5; value++) set(byteOf(iconst_0) + value, byteOf(sipush), value);
  // The short loads and stores come in runs of four locals, with the types in the order of the general forms.
  for (int i = 0; i <= byteOf(aload_3) - byteOf(iload_0); i++) {
    set(byteOf(iload_0) + i, byteOf(iload) + i / 4, i % 4);
    set(byteOf(istore_0) + i, byteOf(istore) + i / 4, i % 4);
  }
  set(byteOf(bipush), byteOf(sipush));
  set(byteOf(ldc_w), byteOf(ldc));
  set(byteOf(ldc2_w), byteOf(ldc));
  set(byteOf(goto_w), byteOf(goto_));
  set(byteOf(jsr_w), byteOf(jsr));
  return forms;
}();

// 0 where the length depends on the operands.
constexpr uint32_t fixedLength(Operands operands) {
  switch (operands) {
    case Operands::None: return 1;
    case Operands::Immediate8:
    case Operands::Local:
    case Operands::Pool8:
    case Operands::ArrayType: return 2;
    case Operands::Immediate16:
    case Operands::Increment:
    case Operands::Pool16:
    case Operands::Branch16: return 3;
    case Operands::MultiArray: return 4;
    case Operands::InterfaceCall:
    case Operands::DynamicCall:
    case Operands::Branch32: return 5;
    case Operands::TableSwitch:
    case Operands::LookupSwitch:
    case Operands::Wide: break;
  }
  return 0;
}

// 0 if the opcode cannot be widened.
uint32_t wideLength(uint8_t widened) {
  if (!isOpcode(widened)) return 0;
  Operands operands = opcodeInfo(static_cast<Opcode>(widened)).operands;
  return operands == Operands::Local || operands == Operands::Increment ? 2 * fixedLength(operands) : 0;
}

// A switch's operands are aligned to four bytes from the start of the code.
uint32_t switchOperandsBci(uint32_t bci) { return (bci + 4) & ~3u; }

// 0 if the switch's header is malformed or cut short.
int64_t switchLength(Bytes code, uint32_t bci, bool dense) {
  ByteReader in(code);
  in.skip(switchOperandsBci(bci) + 4);
  int64_t entryBytes = 0;
  if (dense) {
    int64_t low = static_cast<int32_t>(in.u4());
    int64_t high = static_cast<int32_t>(in.u4());
    if (low > high) return 0;
    entryBytes = 4 * (high - low + 1);
  } else {
    entryBytes = 8 * int64_t{in.u4()};
  }
  return in.overran() ? 0 : (in.position() - &code[bci]) + entryBytes;
}

}  // namespace

Bytecode decodeBytecode(Bytes code, uint32_t bci) {
  const uint8_t* bytes = &code[bci];
  Operands operands = opcodeInfo(static_cast<Opcode>(bytes[0])).operands;
  NormalForm form = kNormalForms[bytes[0]];
  Bytecode result{form.opcode, bci, bci + fixedLength(operands), form.implicitOperand, 0};
  switch (operands) {
    case Operands::None: break;
    case Operands::Immediate8: result.operand = loadS1(bytes + 1); break;
    case Operands::Immediate16: result.operand = loadS2(bytes + 1); break;
    case Operands::Increment: result.operand2 = loadS1(bytes + 2); [[fallthrough]];
    case Operands::Local:
    case Operands::Pool8:
    case Operands::ArrayType: result.operand = bytes[1]; break;
    case Operands::InterfaceCall:
    case Operands::MultiArray: result.operand2 = bytes[3]; [[fallthrough]];
    case Operands::Pool16:
    case Operands::DynamicCall: result.operand = loadU2(bytes + 1); break;
    case Operands::Branch16: result.operand = static_cast<int32_t>(bci) + loadS2(bytes + 1); break;
    case Operands::Branch32: result.operand = static_cast<int32_t>(bci + loadU4(bytes + 1)); break;
    case Operands::TableSwitch:
    case Operands::LookupSwitch: result.nextBci = SwitchTable(code, bci).nextBci(); break;
    case Operands::Wide:
      result.opcode = static_cast<Opcode>(bytes[1]);
      result.nextBci = bci + wideLength(bytes[1]);
      result.operand = loadU2(bytes + 2);
      if (result.opcode == Opcode::iinc) result.operand2 = loadS2(bytes + 4);
      break;
  }
  return result;
}

std::optional<uint32_t> checkedInstructionLength(Bytes code, uint32_t bci) {
  if (bci >= code.size() || !isOpcode(code[bci])) return std::nullopt;
  auto available = static_cast<int64_t>(code.size() - bci);
  Operands operands = opcodeInfo(static_cast<Opcode>(code[bci])).operands;
  int64_t length = fixedLength(operands);
  if (operands == Operands::Wide) {
    if (available > 1) length = wideLength(code[bci + 1]);
  } else if (length == 0) {
    length = switchLength(code, bci, operands == Operands::TableSwitch);
  }
  if (length == 0 || length > available) return std::nullopt;
  return static_cast<uint32_t>(length);
}

SwitchTable::SwitchTable(Bytes code, uint32_t bci) : dense_(code[bci] == byteOf(Opcode::tableswitch)), bci_(bci) {
  const uint8_t* header = &code[switchOperandsBci(bci)];
  defaultTarget_ = bci + loadU4(header);
  firstKey_ = dense_ ? loadS4(header + 4) : 0;
  size_ = dense_ ? loadU4(header + 8) - loadU4(header + 4) + 1 : loadU4(header + 4);
  entries_ = header + (dense_ ? 12 : 8);
  nextBci_ = static_cast<uint32_t>(entries_ - code.data()) + size_ * (dense_ ? 4 : 8);
}

int32_t SwitchTable::key(uint32_t index) const {
  return dense_ ? firstKey_ + static_cast<int32_t>(index) : loadS4(entries_ + 8 * index);
}

uint32_t SwitchTable::target(uint32_t index) const {
  return bci_ + loadU4(dense_ ? entries_ + 4 * index : entries_ + 8 * index + 4);
}

BasicType newarrayElementType(int32_t operand) {
  switch (operand) {
    case 4: return BasicType::Boolean;
    case 5: return BasicType::Char;
    case 6: return BasicType::Float;
    case 7: return BasicType::Double;
    case 8: return BasicType::Byte;
    case 9: return BasicType::Short;
    case 10: return BasicType::Int;
    case 11: return BasicType::Long;
    default: return BasicType::Void;
  }
}

LocalAccess localAccessOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::iload:
    case Opcode::fload:
    case Opcode::aload:
    case Opcode::ret: return {.slots = 1, .reads = true};
    case Opcode::lload:
    case Opcode::dload: return {.slots = 2, .reads = true};
    case Opcode::istore:
    case Opcode::fstore:
    case Opcode::astore: return {.slots = 1, .writes = true};
    case Opcode::lstore:
    case Opcode::dstore: return {.slots = 2, .writes = true};
    case Opcode::iinc: return {.slots = 1, .reads = true, .writes = true};
    default: return {};
  }
}

}  // namespace ferry::vm
