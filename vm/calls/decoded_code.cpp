#include "vm/calls/decoded_code.h"

#include <algorithm>

#include "vm/calls/exceptions.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/method_handles.h"
#include "vm/loading/resolution.h"
#include "vm/remote/authority.h"
#include "vm/runtime/runtime.h"

namespace ferry::vm {
namespace {

constinit KnownClass linkageErrorClass{"java/lang/LinkageError"};

bool isInvoke(Opcode opcode) { return opcode >= Opcode::invokevirtual && opcode <= Opcode::invokedynamic; }

void useAdapter(CallLink& call, Loader& loader, const Adapter& adapter) {
  call.method = adapter.target;
  if (adapter.target->holder->isHidden) loader.newRoot(adapter.target->holder->mirrorRoot);  // Keeps it loaded.
  if (adapter.appendix) call.appendix = loader.newRoot(adapter.appendix.get());
  call.argumentSlots = adapter.target->argumentSlots - (adapter.appendix ? 1 : 0);
}

Result<CallLink> linkCall(Thread& thread, Method& method, const Bytecode& bytecode) {
  Class& from = *method.holder;
  Opcode opcode = bytecode.opcode;
  auto index = static_cast<uint16_t>(bytecode.operand);
  CallLink call;
  if (opcode == Opcode::invokedynamic) {
    Result<Adapter> adapter = runConfig().authority->linkCallSite(thread, method, bytecode);
    if (adapter.ok()) {
      useAdapter(call, *from.storage, adapter.value());
    } else if (linkageErrorClass.isSupertypeOf(classOf(thread.pendingException))) {
      call.linkageError = from.storage->newRoot(thread.takeException().get());
    } else {
      return Thrown{};
    }
    return call;
  }

  call.method = FERRY_TRY(linkMethod(thread, from, opcode, index));
  MemberReference reference = from.pool().member(index);
  if (call.method == findSignaturePolymorphic(*call.method->holder, reference.name)) {
    call.method = findLinker(reference.name, reference.descriptor);
    if (call.method == nullptr) {
      useAdapter(call, *from.storage, FERRY_TRY(runConfig().authority->linkCallSite(thread, method, bytecode)));
      return call;
    }
  }
  call.argumentSlots = call.method->argumentSlots;
  call.selectsByReceiver = (opcode == Opcode::invokevirtual || opcode == Opcode::invokeinterface) &&
                           call.method->dispatchIndex != Method::kNotDispatched;
  if (opcode == Opcode::invokeinterface) call.receiverInterface = alreadyResolved<Class>(from, reference.classIndex);
  return call;
}

// A Class object that stands for no class would crash its natives.
Result<Class*> linkNew(Thread& thread, Class& from, uint16_t index) {
  Class* type = FERRY_TRY(resolveClass(thread, from, index));
  if (type == &known::classClass.loaded()) return throwNew(thread, "java/lang/IllegalAccessError", type->javaName());
  return type;
}

// What Instruction::link becomes.
Result<void*> findLink(Thread& thread, Method& method, const Bytecode& bytecode) {
  Class& from = *method.holder;
  auto index = static_cast<uint16_t>(bytecode.operand);
  switch (bytecode.opcode) {
    case Opcode::getstatic:
    case Opcode::putstatic:
    case Opcode::getfield:
    case Opcode::putfield: return FERRY_TRY(linkField(thread, method, bytecode.opcode, index));
    case Opcode::new_: return FERRY_TRY(linkNew(thread, from, index));
    case Opcode::checkcast:
    case Opcode::instanceof:
    case Opcode::multianewarray: return FERRY_TRY(resolveClass(thread, from, index));
    case Opcode::anewarray: return FERRY_TRY(arrayClassOf(thread, *FERRY_TRY(resolveClass(thread, from, index))));
    case Opcode::ldc:
      FERRY_TRY(resolveConstant(thread, from, index));
      if (from.pool().tag(index) == ConstantTag::Class) return &alreadyResolved<Class>(from, index)->mirrorRoot;
      return alreadyResolved<Object*>(from, index);
    default: return &from.storage->newCallLink(FERRY_TRY(linkCall(thread, method, bytecode)));
  }
}

}  // namespace

bool needsLink(const Method& method, const Bytecode& bytecode) {
  if (bytecode.opcode == Opcode::ldc) {
    ConstantTag tag = method.holder->pool().tag(static_cast<uint16_t>(bytecode.operand));
    return tag < ConstantTag::Integer || tag > ConstantTag::Double;
  }
  Operands operands = opcodeInfo(bytecode.opcode).operands;
  return operands == Operands::Pool16 || operands == Operands::MultiArray || isInvoke(bytecode.opcode);
}

Instruction& DecodedCode::at(uint32_t bci) {
  return *std::ranges::lower_bound(instructions, bci, {}, &Instruction::bci);
}

Result<void> linkInstruction(Thread& thread, Method& method, Instruction& instruction) {
  Bytecode bytecode = decodeBytecode(method.code().bytecode, instruction.bci);
  if (!needsLink(method, bytecode)) return {};
  std::atomic_ref<void*> link(instruction.link);
  if (link.load() == nullptr) {
    HandleScope scope(thread);
    void* unlinked = nullptr;
    link.compare_exchange_strong(unlinked, FERRY_TRY(findLink(thread, method, bytecode)));
  }
  if (bytecode.opcode == Opcode::invokedynamic && instruction.call->method == nullptr) {
    return throwObject(thread, Handle(instruction.call->linkageError));
  }
  return {};
}

bool linksDynamically(const Method& method, const Bytecode& bytecode) {
  return bytecode.opcode == Opcode::invokedynamic ||
         (bytecode.opcode == Opcode::ldc &&
          method.holder->pool().tag(static_cast<uint16_t>(bytecode.operand)) == ConstantTag::Dynamic);
}

}  // namespace ferry::vm
