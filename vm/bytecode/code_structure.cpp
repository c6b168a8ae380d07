// The static constraints on code (JVMS 4.9.1): all that can be checked without following the flow of types.
//
// Invariant: in code that passes, every instruction decodes, control can only land on the start of one, and every
// operand names a local or a constant of the kind that its instruction needs.
#include <vector>

#include "vm/bytecode/bytecode.h"
#include "vm/classfile/spelling.h"

namespace ferry::vm {
namespace {

using Fault = std::optional<std::string>;

// Every analysis has an edge from each block to each handler that covers it.
constexpr size_t kMaxCoveredBytes = size_t{4} << 20;

class StructureChecker {
 public:
  StructureChecker(const ClassFile& file, const Code& code)
      : file_(file), pool_(file.pool), code_(code), bytes_(code.bytecode), isStart_(bytes_.size()) {}

  Fault check() {
    if (Fault fault = findInstructions()) return fault;
    for (uint32_t bci = 0; bci < bytes_.size();) {
      Bytecode instruction = decodeBytecode(bytes_, bci);
      if (Fault fault = checkInstruction(instruction)) return locate(bci, *fault);
      bci = instruction.nextBci;
    }
    return checkHandlers();
  }

 private:
  Opcode rawOpcode(uint32_t bci) const { return static_cast<Opcode>(bytes_[bci]); }
  bool isStart(uint32_t bci) const { return bci < isStart_.size() && isStart_[bci]; }
  bool sinceJava(int release) const { return file_.majorVersion >= classVersionOfJava(release); }

  std::string locate(uint32_t bci, const std::string& fault) const {
    return std::string(opcodeInfo(rawOpcode(bci)).name) + " at bci " + std::to_string(bci) + " " + fault;
  }

  Fault findInstructions() {
    for (uint32_t bci = 0; bci < bytes_.size();) {
      if (!isOpcode(bytes_[bci])) {
        return "unknown opcode " + std::to_string(bytes_[bci]) + " at bci " + std::to_string(bci);
      }
      std::optional<uint32_t> length = checkedInstructionLength(bytes_, bci);
      if (!length) return locate(bci, "is malformed or runs past the end of the code");
      isStart_[bci] = true;
      bci += *length;
    }
    return {};
  }

  Fault checkHandlers() const {
    size_t coveredBytes = 0;
    for (const ExceptionHandler& handler : code_.handlers) {
      coveredBytes += handler.endBci - handler.startBci;
      if (coveredBytes > kMaxCoveredBytes)
        return "the exception table's ranges add up to more than 4 MiB; split the method";
      for (uint32_t bci : {handler.startBci, handler.endBci, handler.handlerBci}) {
        if (bci == bytes_.size() || isStart(bci)) continue;
        return "the exception table names bci " + std::to_string(bci) + ", which is inside an instruction";
      }
    }
    return {};
  }

  Fault checkInstruction(const Bytecode& instruction) const {
    int slots = localAccessOf(instruction.opcode).slots;
    if (slots > 0 && instruction.operand + slots > code_.maxLocals) {
      return "uses local " + std::to_string(instruction.operand + slots - 1) + ", which is beyond max_locals";
    }
    Fault fault;
    forEachTarget(bytes_, instruction, [&](uint32_t target) {
      if (isStart(target)) return;
      fault = "jumps to " + std::to_string(static_cast<int32_t>(target)) + ", where no instruction starts";
    });
    return fault ? fault : checkOperands(instruction);
  }

  Fault checkOperands(const Bytecode& instruction) const {
    switch (instruction.opcode) {
      case Opcode::ldc: return checkConstant(instruction);
      case Opcode::getstatic:
      case Opcode::putstatic:
      case Opcode::getfield:
      case Opcode::putfield: return expect(instruction, ConstantTag::Fieldref, "a field");
      case Opcode::invokevirtual:
      case Opcode::invokespecial:
      case Opcode::invokestatic:
      case Opcode::invokeinterface: return checkCall(instruction);
      case Opcode::invokedynamic: return checkDynamicCall(instruction);
      case Opcode::checkcast:
      case Opcode::instanceof: return expect(instruction, ConstantTag::Class, "a class");
      case Opcode::new_:
      case Opcode::anewarray:
      case Opcode::multianewarray: return checkAllocation(instruction);
      case Opcode::newarray:
        return unless(newarrayElementType(instruction.operand) != BasicType::Void, "has an unknown element type");
      case Opcode::lookupswitch: return checkKeysAscend(SwitchTable(bytes_, instruction.bci));
      case Opcode::jsr:
      case Opcode::ret: return unless(!sinceJava(7), "is not allowed from class file version 51 on");
      default: return {};
    }
  }

  static Fault unless(bool holds, const char* fault) { return holds ? Fault() : fault; }

  static Fault wrongConstant(const Bytecode& instruction, const char* wanted) {
    return "needs " + std::string(wanted) + ", which constant " + std::to_string(instruction.operand) + " is not";
  }

  Fault expect(const Bytecode& instruction, ConstantTag tag, const char* wanted) const {
    return pool_.tag(instruction.operand) == tag ? Fault() : wrongConstant(instruction, wanted);
  }

  Fault checkConstant(const Bytecode& instruction) const {
    auto index = static_cast<uint16_t>(instruction.operand);
    int slots = pool_.isLoadable(index) ? slotCount(basicTypeOf(pool_.valueDescriptor(index))) : 0;
    if (rawOpcode(instruction.bci) == Opcode::ldc2_w) {
      return slots == 2 ? Fault() : wrongConstant(instruction, "a long or a double");
    }
    if (slots != 1) return wrongConstant(instruction, "a loadable constant of one slot");
    return unless(pool_.tag(index) != ConstantTag::Class || sinceJava(5), "loads a class, which needs version 49");
  }

  Fault checkCall(const Bytecode& call) const {
    bool isInterfaceCall = call.opcode == Opcode::invokeinterface;
    bool mayNameInterface = call.opcode != Opcode::invokevirtual && sinceJava(8);
    Fault fault;
    if (isInterfaceCall) {
      fault = expect(call, ConstantTag::InterfaceMethodref, "a method of an interface");
    } else if (!mayNameInterface || pool_.tag(call.operand) != ConstantTag::InterfaceMethodref) {
      fault = expect(call, ConstantTag::Methodref, "a method of a class");
    }
    if (fault) return fault;

    MemberReference callee = pool_.member(call.operand);
    if (callee.name.starts_with('<') && (call.opcode != Opcode::invokespecial || callee.name != "<init>")) {
      return "cannot call " + std::string(callee.name);
    }
    if (!isInterfaceCall) return {};
    if (call.operand2 != parameterSlotCount(callee.descriptor) + 1) return "has the wrong count of arguments";
    return unless(bytes_[call.bci + 4] == 0, "must end in a zero byte");
  }

  Fault checkDynamicCall(const Bytecode& call) const {
    if (Fault fault = expect(call, ConstantTag::InvokeDynamic, "a call site")) return fault;
    std::string_view name = pool_.dynamic(call.operand).name;
    if (name.starts_with('<')) return "cannot call " + std::string(name);
    return unless(loadU2(&bytes_[call.bci + 3]) == 0, "must end in two zero bytes");
  }

  Fault checkAllocation(const Bytecode& instruction) const {
    if (Fault fault = expect(instruction, ConstantTag::Class, "a class")) return fault;
    size_t dimensions = pool_.text(instruction.operand).find_first_not_of('[');
    if (instruction.opcode == Opcode::new_) return unless(dimensions == 0, "cannot create an array");
    if (instruction.opcode == Opcode::anewarray) {
      return unless(dimensions < kMaxArrayDimensions, "creates an array of more than 255 dimensions");
    }
    auto given = static_cast<size_t>(instruction.operand2);
    return unless(given >= 1 && given <= dimensions, "has a count of dimensions that does not fit its type");
  }

  static Fault checkKeysAscend(const SwitchTable& table) {
    for (uint32_t i = 1; i < table.size(); i++) {
      if (table.key(i - 1) >= table.key(i)) return "has keys that do not ascend";
    }
    return {};
  }

  const ClassFile& file_;
  const ConstantPool& pool_;
  const Code& code_;
  Bytes bytes_;
  std::vector<bool> isStart_;
};

}  // namespace

std::optional<std::string> checkCodeStructure(const ClassFile& classFile, const MethodInfo& method) {
  return StructureChecker(classFile, method.code).check();
}

}  // namespace ferry::vm
