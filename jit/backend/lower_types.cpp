// Subtype tests and dispatch, as vm::Hub does them but with what is constant folded in.
#include "jit/backend/lowering.h"
#include "jit/runtime/runtime_calls.h"

namespace ferry::jit {

using vm::Hub;

llvm::Value* Lowering::classWordOf(Value* object) { return loadInternal(ir_.getInt32Ty(), object); }

llvm::Value* Lowering::hubField(Value* classWord, llvm::Type* type, size_t offset) {
  return loadInternal(type, offsetBy(ir_.CreateIntToPtr(classWord, ir_.getPtrTy()), offset));
}

llvm::Value* Lowering::secondaryEntry(Value* classWord, const Hub& super) {
  static_assert(sizeof(vm::SecondaryEntry) == sizeof(int64_t));
  Value* row = ir_.CreateAnd(hubField(classWord, ir_.getInt32Ty(), offsetof(Hub, secondaryMask)), super.secondaryKey);
  return ir_.CreateInBoundsGEP(ir_.getInt64Ty(), hubField(classWord, ir_.getPtrTy(), offsetof(Hub, secondaries)),
                               ir_.CreateZExt(row, ir_.getInt64Ty()));
}

llvm::Value* Lowering::lowerInstanceOf(Node* node) {
  Value* object = valueOf(node->object());
  if (node->object()->facts.isNonNull) return isSubtype(classWordOf(object), *node->subject);
  BasicBlock* done = newBlock();
  Outcomes outcomes;
  finishIf(ir_.CreateIsNull(object), ir_.getInt1(node->immediate != 0), done, outcomes);
  return finish(isSubtype(classWordOf(object), *node->subject), done, outcomes);
}

llvm::Value* Lowering::isSubtype(Value* classWord, const Class& type) {
  const Hub& super = *type.hub;
  Value* wanted = ir_.getInt32(super.classWord());
  if (hasNoSubtypes(type)) return ir_.CreateICmpEQ(classWord, wanted);
  if (type.isArray() && type.component->super == nullptr) {
    return ir_.CreateIsNotNull(hubField(classWord, ir_.getInt32Ty(), offsetof(Hub, elementClassWord)));
  }
  if (type.isArray()) {
    BasicBlock* done = newBlock();
    Outcomes outcomes;
    finishIf(ir_.CreateICmpEQ(classWord, wanted), ir_.getTrue(), done, outcomes);
    Value* answer = callLeaf(functionAddress(runtime::isSubtype), ir_.getInt32Ty(), {classWord, wanted},
                             llvm::MemoryEffects::none());
    return finish(ir_.CreateIsNotNull(answer), done, outcomes);
  }
  if (super.depth < vm::kDisplaySize) {
    return ir_.CreateICmpEQ(
        hubField(classWord, ir_.getInt32Ty(), offsetof(Hub, display) + super.depth * sizeof(uint32_t)), wanted);
  }
  Value* isListed = ir_.CreateICmpEQ(loadInternal(ir_.getInt32Ty(), secondaryEntry(classWord, super)), wanted);
  return type.is(vm::kInterface) ? isListed : ir_.CreateOr(isListed, ir_.CreateICmpEQ(classWord, wanted));
}

llvm::Value* Lowering::lowerCanStore(Value* array, Value* value) {
  BasicBlock* done = newBlock();
  Outcomes outcomes;
  Value* element = hubField(classWordOf(array), ir_.getInt32Ty(), offsetof(Hub, elementClassWord));
  finishIf(ir_.CreateICmpEQ(element, ir_.getInt32(code_.method->holder->hub->display[0])), ir_.getTrue(), done,
           outcomes);
  finishIf(ir_.CreateIsNull(value), ir_.getTrue(), done, outcomes);
  Value* classWord = classWordOf(value);
  finishIf(ir_.CreateICmpEQ(classWord, element), ir_.getTrue(), done, outcomes);
  Value* depth = hubField(element, ir_.getInt32Ty(), offsetof(Hub, depth));
  Value* shown = hubField(ir_.CreateAdd(classWord, ir_.CreateShl(depth, 2)), ir_.getInt32Ty(), offsetof(Hub, display));
  finishIf(ir_.CreateICmpEQ(shown, element), ir_.getTrue(), done, outcomes, likely_);
  Value* answer = callLeaf(functionAddress(runtime::isSubtype), ir_.getInt32Ty(), {classWord, element},
                           llvm::MemoryEffects::none());
  return finish(ir_.CreateIsNotNull(answer), done, outcomes);
}

llvm::Value* Lowering::lowerSelectMethod(Value* classWord, const Method& resolved) {
  if (resolved.holder->is(vm::kInterface)) {
    Value* entry = secondaryEntry(classWord, *resolved.holder->hub);
    Value* start = loadInternal(ir_.getInt32Ty(), offsetBy(entry, offsetof(vm::SecondaryEntry, vtableStart)));
    classWord = ir_.CreateAdd(classWord, ir_.CreateMul(start, ir_.getInt32(sizeof(Method*))));
  }
  return hubField(classWord, ir_.getInt64Ty(), sizeof(Hub) + resolved.dispatchIndex * sizeof(Method*));
}

}  // namespace ferry::jit
