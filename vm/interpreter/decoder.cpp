#include "vm/interpreter/decoder.h"

#include "vm/bytecode/monitor_balance.h"
#include "vm/bytecode/numeric_constant.h"
#include "vm/calls/exceptions.h"
#include "vm/diagnostics/allocation_sites.h"
#include "vm/loading/class_linking.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/resolution.h"

namespace ferry::vm {
namespace {

Operation operationFor(Opcode opcode) {
  switch (opcode) {
#define OPERATION(name)
#define PLAIN(name) \
  case Opcode::name: return Operation::name;
#include "vm/interpreter/operations.def"
#undef PLAIN
#undef OPERATION
    case Opcode::iload:
    case Opcode::fload:
    case Opcode::aload: return Operation::load1;
    case Opcode::lload:
    case Opcode::dload: return Operation::load2;
    case Opcode::istore:
    case Opcode::fstore:
    case Opcode::astore: return Operation::store1;
    case Opcode::lstore:
    case Opcode::dstore: return Operation::store2;
    case Opcode::faload: return Operation::iaload;
    case Opcode::daload: return Operation::laload;
    case Opcode::castore: return Operation::sastore;
    case Opcode::fastore: return Operation::iastore;
    case Opcode::dastore: return Operation::lastore;
    case Opcode::return_: return Operation::return0;
    case Opcode::ireturn:
    case Opcode::freturn:
    case Opcode::areturn: return Operation::return1;
    case Opcode::lreturn:
    case Opcode::dreturn: return Operation::return2;
    case Opcode::newarray: return runConfig().recordsSites ? Operation::newArraySlowly : Operation::newArray;
    default: return Operation::link;
  }
}

class Decoder {
 public:
  explicit Decoder(const Method& method) : method_(method), bytes_(method.code().bytecode), indexAt_(bytes_.size()) {}

  std::unique_ptr<DecodedCode> decode() {
    uint16_t count = 0;
    for (uint32_t bci = 0; bci < bytes_.size(); bci = decodeBytecode(bytes_, bci).nextBci) indexAt_[bci] = count++;
    code_->maxLocals = method_.code().maxLocals;
    // One slot more, for a call's appendix.
    code_->frameSlots = code_->maxLocals + kFrameSlots + method_.code().maxStack + 1;
    code_->instructions.resize(count);
    uint32_t bci = 0;
    for (Instruction& instruction : code_->instructions) {
      Bytecode bytecode = decodeBytecode(bytes_, bci);
      translate(bytecode, instruction);
      bci = bytecode.nextBci;
    }
    if (!method_.holder->loader->isBoot() && !balancesMonitors(method_.holder->pool(), method_.code())) noteMonitors();
    return std::move(code_);
  }

 private:
  void translate(const Bytecode& bytecode, Instruction& instruction) {
    Operation operation = operationFor(bytecode.opcode);
    instruction.bci = static_cast<uint16_t>(bytecode.bci);
    instruction.operand = bytecode.operand;
    Flow flow = opcodeInfo(bytecode.opcode).flow;
    if (std::optional<NumericConstant> constant = numericConstantOf(method_.holder->pool(), bytecode)) {
      operation = slotCount(constant->type) == 2 ? Operation::push2 : Operation::push1;
      instruction.constant = static_cast<int64_t>(constant->bits);
    } else if (flow == Flow::Branch || flow == Flow::Jump || flow == Flow::Subroutine) {
      instruction.operand = distance(bytecode, bytecode.operand);
      code_->hasSubroutines |= flow == Flow::Subroutine;
    } else if (flow == Flow::Switch) {
      translateSwitch(bytecode, instruction);
    } else if (bytecode.opcode == Opcode::iinc) {
      instruction.constant = bytecode.operand2;
    } else if (bytecode.opcode == Opcode::multianewarray) {
      instruction.operand = bytecode.operand2;
    } else if (bytecode.opcode == Opcode::newarray) {
      instruction.type = &primitiveArrayClass(newarrayElementType(bytecode.operand));
    } else if (bytecode.opcode == Opcode::return_ && method_.isObjectConstructor()) {
      operation = Operation::returnConstructed;
    } else if (bytecode.opcode == Opcode::ireturn && method_.returnType != BasicType::Int) {
      operation = Operation::returnNarrowed;
    }
    instruction.operation = static_cast<uint8_t>(operation);
  }

  void translateSwitch(const Bytecode& bytecode, Instruction& instruction) {
    SwitchTable table(bytes_, bytecode.bci);
    instruction.operand = static_cast<int32_t>(table.size());
    instruction.cases = code_->switches.emplace_back(std::make_unique<SwitchCase[]>(table.size() + 1)).get();
    for (uint32_t index = 0; index < table.size(); index++) {
      instruction.cases[index] = {table.key(index), distance(bytecode, table.target(index)), 0};
    }
    instruction.cases[table.size()].distance = distance(bytecode, table.defaultTarget());
  }

  void noteMonitors() {
    for (Instruction& instruction : code_->instructions) {
      auto opcode = static_cast<Opcode>(bytes_[instruction.bci]);
      if (opcode == Opcode::monitorenter) instruction.operation = static_cast<uint8_t>(Operation::enterNoted);
      if (opcode == Opcode::monitorexit) instruction.operation = static_cast<uint8_t>(Operation::exitNoted);
      if (opcodeInfo(opcode).flow == Flow::Return) {
        instruction.constant = std::exchange(instruction.operation, static_cast<uint8_t>(Operation::returnChecked));
      }
    }
  }

  int32_t distance(const Bytecode& from, uint32_t targetBci) const { return indexAt_[targetBci] - indexAt_[from.bci]; }

  const Method& method_;
  Bytes bytes_;
  std::vector<uint16_t> indexAt_;
  std::unique_ptr<DecodedCode> code_ = std::make_unique<DecodedCode>();
};

// A class loader runs Java code, which it cannot do by the time the heap or the stack is full. So a handler's class is
// resolved in advance. A failure is left for catchException to meet again.
void resolveCatchTypes(Thread& thread, Method& method) {
  for (const ExceptionHandler& handler : method.code().handlers) {
    if (handler.catchType != 0 && !resolveClass(thread, *method.holder, handler.catchType).ok()) {
      thread.pendingException = nullptr;
    }
  }
}

// The common accesses have operations of their own; accessField serves the rest.
Operation fieldOperation(Opcode opcode, const Field& field) {
  using enum Operation;
  auto pick = [&](Operation byte, Operation character, Operation half, Operation word, Operation wide,
                  Operation reference) {
    if (field.type == BasicType::Reference) return reference;
    if (field.type == BasicType::Char) return character;
    return std::array{byte, half, word, wide}[sizeShift(field.type)];
  };
  // On x86 every load has acquire semantics, but a volatile store needs a fence.
  if (opcode == Opcode::getfield) return pick(getByte, getChar, getShort, getInt, getLong, getReference);
  if (opcode == Opcode::getstatic) {
    return pick(accessField, accessField, accessField, getStaticInt, getStaticLong, getStaticReference);
  }
  if (opcode == Opcode::putstatic || field.is(kVolatile)) return accessField;
  return pick(putByte, putShort, putShort, putInt, putLong, putReference);
}

Operation callOperation(const CallLink& call) {
  if (call.appendix != nullptr) return Operation::callAdapter;
  if (call.method->is(kStatic)) return Operation::callStatic;
  if (call.receiverInterface != nullptr || (call.selectsByReceiver && call.method->holder->is(kInterface))) {
    return Operation::callInterface;
  }
  return call.selectsByReceiver ? Operation::callVirtual : Operation::callDirect;
}

}  // namespace

Result<void> decodeMethod(Thread& thread, Method& method) {
  if (method.decoded != nullptr) return {};
  FERRY_TRY(linkClass(thread, *method.holder));
  DecodedCode* code = Decoder(method).decode().release();
  DecodedCode* none = nullptr;
  if (!method.decoded.compare_exchange_strong(none, code)) delete code;
  method.updateEntry();
  if (!method.holder->loader->isBoot()) resolveCatchTypes(thread, method);
  return {};
}

Result<Operation> quicken(Thread& thread, Method& method, Instruction& instruction) {
  FERRY_TRY(linkInstruction(thread, method, instruction));
  Bytecode bytecode = decodeBytecode(method.code().bytecode, instruction.bci);
  Operation operation{};
  Class* needed = nullptr;
  switch (bytecode.opcode) {
    case Opcode::ldc: {
      std::string_view descriptor = method.holder->pool().valueDescriptor(static_cast<uint16_t>(bytecode.operand));
      operation = basicTypeOf(descriptor) == BasicType::Reference ? Operation::pushRoot : Operation::pushUnboxed;
      break;
    }
    case Opcode::getstatic:
    case Opcode::putstatic: needed = instruction.field->holder; [[fallthrough]];
    case Opcode::getfield:
    case Opcode::putfield:
      operation = fieldOperation(bytecode.opcode, *instruction.field);
      instruction.operand = static_cast<int32_t>(instruction.field->offset);
      break;
    case Opcode::new_:
      if (instruction.type->is(kAbstract) || runConfig().recordsSites) {
        operation = Operation::newObjectSlowly;
        break;
      }
      needed = instruction.type;
      operation = Operation::newObject;
      break;
    case Opcode::anewarray:
      operation = runConfig().recordsSites ? Operation::newArraySlowly : Operation::newArray;
      break;
    case Opcode::multianewarray: operation = Operation::newMultiArray; break;
    case Opcode::checkcast: operation = Operation::checkCast; break;
    case Opcode::instanceof: operation = Operation::instanceOf; break;
    default:
      if (bytecode.opcode == Opcode::invokestatic) needed = instruction.call->method->holder;
      operation = callOperation(*instruction.call);
      instruction.operand = instruction.call->argumentSlots;
  }
  if (needed != nullptr) FERRY_TRY(initialize(thread, *needed));
  if (needed == nullptr || needed->isInitialized()) {
    std::atomic_ref(instruction.operation).store(static_cast<uint8_t>(operation), std::memory_order_release);
  }
  return operation;
}

}  // namespace ferry::vm
