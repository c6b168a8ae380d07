// Most instructions take their effect from opcodes.def. The rest depend on a local, a constant or the stack's shape.
#include "vm/bytecode/abstract_frame.h"

#include <algorithm>

namespace ferry::vm {
namespace {

// Takes the first letter of a descriptor, or a letter of a stack effect.
SlotType slotTypeOf(char letter) {
  switch (letter) {
    case 'J': return SlotType::Long;
    case 'F': return SlotType::Float;
    case 'D': return SlotType::Double;
    case 'A':
    case 'L':
    case '[': return SlotType::Reference;
    default: return SlotType::Int;
  }
}

bool isWide(SlotType type) { return type == SlotType::Long || type == SlotType::Double; }

std::string describe(SlotType type) {
  switch (type) {
    case SlotType::Int: return "an int";
    case SlotType::Float: return "a float";
    case SlotType::Long: return "a long";
    case SlotType::Double: return "a double";
    case SlotType::Reference: return "a reference";
    case SlotType::ReturnAddress: return "a return address";
    case SlotType::Unusable: break;
  }
  return "no usable value";
}

void append(std::vector<AbstractSlot>& slots, SlotType type) {
  slots.push_back({type});
  if (isWide(type)) slots.emplace_back();
}

// Every function that returns false has set `fault`.
class Step {
 public:
  Step(AbstractFrame& frame, const ConstantPool& pool, const MethodInfo& method)
      : locals_(frame.locals), stack_(frame.stack), pool_(pool), method_(method) {}

  bool execute(const Bytecode& instruction) {
    return apply(instruction) && (stack_.size() <= method_.code.maxStack || fail("overflows the operand stack"));
  }

  std::optional<std::string> fault;

 private:
  bool apply(const Bytecode& instruction) {
    const OpcodeInfo& info = opcodeInfo(instruction.opcode);
    auto index = static_cast<uint16_t>(instruction.operand);
    switch (instruction.opcode) {
      case Opcode::iload:
      case Opcode::lload:
      case Opcode::fload:
      case Opcode::dload:
      case Opcode::aload: return expectLocal(index, slotTypeOf(info.pushes[0])) && push(info.pushes);
      case Opcode::istore:
      case Opcode::lstore:
      case Opcode::fstore:
      case Opcode::dstore:
      case Opcode::astore: return store(index, slotTypeOf(info.pops[0]));
      case Opcode::iinc: return expectLocal(index, SlotType::Int);
      case Opcode::ldc: return push(pool_.valueDescriptor(index));

      case Opcode::pop: return discard(1);
      case Opcode::pop2: return discard(2);
      case Opcode::dup: return duplicate(1, 1);
      case Opcode::dup_x1: return duplicate(1, 2);
      case Opcode::dup_x2: return duplicate(1, 3);
      case Opcode::dup2: return duplicate(2, 2);
      case Opcode::dup2_x1: return duplicate(2, 3);
      case Opcode::dup2_x2: return duplicate(2, 4);
      case Opcode::swap: return duplicate(1, 2) && discard(1);

      case Opcode::getstatic: return push(pool_.member(index).descriptor);
      case Opcode::putstatic: return pop(pool_.member(index).descriptor);
      case Opcode::getfield: return pop(SlotType::Reference) && push(pool_.member(index).descriptor);
      case Opcode::putfield: return pop(pool_.member(index).descriptor) && pop(SlotType::Reference);
      case Opcode::invokevirtual:
      case Opcode::invokespecial:
      case Opcode::invokeinterface: return call(pool_.member(index).descriptor, /*hasReceiver=*/true);
      case Opcode::invokestatic: return call(pool_.member(index).descriptor, /*hasReceiver=*/false);
      case Opcode::invokedynamic: return call(pool_.dynamic(index).descriptor, /*hasReceiver=*/false);
      case Opcode::multianewarray: return applyEffect(std::string(instruction.operand2, 'I'), info.pushes);

      case Opcode::jsr:
        stack_.push_back({SlotType::ReturnAddress, static_cast<uint16_t>(instruction.nextBci)});
        return true;
      case Opcode::ret:
        if (!expectLocal(index, SlotType::ReturnAddress)) return false;
        locals_[index] = {};  // JVMS 4.9.2: an address is returned to at most once.
        return true;
      default:
        if (info.flow == Flow::Return && !expectResult(info.pops)) return false;
        return applyEffect(info.pops, info.pushes);
    }
  }

  [[gnu::cold]] bool fail(std::string text) {
    fault = std::move(text);
    return false;
  }

  bool applyEffect(std::string_view pops, std::string_view pushes) {
    for (auto letter = pops.rbegin(); letter != pops.rend(); ++letter) {
      if (!pop(slotTypeOf(*letter))) return false;
    }
    for (char letter : pushes) append(stack_, slotTypeOf(letter));
    return true;
  }

  bool push(std::string_view descriptor) {
    if (descriptor != "V") append(stack_, slotTypeOf(descriptor[0]));
    return true;
  }

  bool pop(std::string_view descriptor) { return pop(slotTypeOf(descriptor[0])); }

  bool pop(SlotType wanted) {
    if (stack_.empty()) return fail("underflows the operand stack");
    if (stack_.back().type == SlotType::Unusable) stack_.pop_back();
    SlotType found = stack_.back().type;
    stack_.pop_back();
    return found == wanted || fail("needs " + describe(wanted) + " on the stack, but finds " + describe(found));
  }

  // The top `slots` of the stack must be whole values.
  bool expectWholeValues(size_t slots) {
    if (stack_.size() < slots) return fail("underflows the operand stack");
    return stack_[stack_.size() - slots].type != SlotType::Unusable || fail("splits a long or a double");
  }

  bool discard(size_t slots) {
    if (!expectWholeValues(slots)) return false;
    stack_.resize(stack_.size() - slots);
    return true;
  }

  // Inserts a copy of the top `slots` beneath the top `depth`.
  bool duplicate(size_t slots, size_t depth) {
    if (!expectWholeValues(slots) || !expectWholeValues(depth)) return false;
    for (size_t i = 0; i < slots; i++) stack_.push_back(stack_[stack_.size() - slots]);
    std::rotate(stack_.end() - slots - depth, stack_.end() - slots, stack_.end());
    return true;
  }

  bool expectLocal(uint16_t index, SlotType wanted) {
    SlotType found = locals_[index].type;
    return found == wanted ||
           fail("needs " + describe(wanted) + " in local " + std::to_string(index) + ", but finds " + describe(found));
  }

  bool store(uint16_t index, SlotType type) {
    AbstractSlot value{type};
    if (type == SlotType::Reference && !stack_.empty() && stack_.back().type == SlotType::ReturnAddress) {
      value = stack_.back();
    }
    if (!pop(value.type)) return false;
    if (index > 0 && isWide(locals_[index - 1].type)) locals_[index - 1] = {};
    locals_[index] = value;
    if (isWide(type)) locals_[index + 1] = {};
    return true;
  }

  bool call(std::string_view descriptor, bool hasReceiver) {
    std::string arguments = hasReceiver ? "A" : "";
    std::string_view result = forEachParameter(descriptor, [&](std::string_view type) { arguments += type[0]; });
    return applyEffect(arguments, "") && push(result);
  }

  bool expectResult(std::string_view returned) {
    std::string_view declared = returnDescriptor(method_.descriptor);
    bool matches =
        declared == "V" ? returned.empty() : !returned.empty() && slotTypeOf(returned[0]) == slotTypeOf(declared[0]);
    return matches || fail("does not match the method's result type, " + sourceTypeName(declared));
  }

  std::vector<AbstractSlot>& locals_;
  std::vector<AbstractSlot>& stack_;
  const ConstantPool& pool_;
  const MethodInfo& method_;
};

}  // namespace

AbstractFrame AbstractFrame::onEntry(const MethodInfo& method) {
  AbstractFrame frame;
  frame.locals.reserve(method.code.maxLocals);
  if (!(method.flags & kStatic)) append(frame.locals, SlotType::Reference);
  forEachParameter(method.descriptor, [&](std::string_view type) { append(frame.locals, slotTypeOf(type[0])); });
  frame.locals.resize(method.code.maxLocals);
  return frame;
}

std::optional<std::string> AbstractFrame::execute(const ConstantPool& pool, const MethodInfo& method,
                                                  const Bytecode& instruction) {
  Step step(*this, pool, method);
  step.execute(instruction);
  return std::move(step.fault);
}

}  // namespace ferry::vm
