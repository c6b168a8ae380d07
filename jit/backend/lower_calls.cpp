// Calls, and the ways out of compiled code. See vm/code/compiled_calls.h for the conventions.
#include "jit/backend/calling_convention.h"
#include "jit/backend/lowering.h"
#include "jit/ir/site_state.h"
#include "jit/runtime/runtime_calls.h"
#include "jit/runtime/symbol_address.h"
#include "vm/code/compiled_calls.h"

namespace ferry::jit {

using llvm::MemoryEffects;

llvm::CallInst* Lowering::call(Value* target, llvm::Type* result, const Values& arguments, Node* site) {
  std::vector<llvm::Type*> parameters;
  for (Value* argument : arguments) parameters.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(result, parameters, false);
  if (site == nullptr) return ir_.CreateCall(type, target, arguments);

  std::vector<Node*> machineValues;
  states_.push_back(describeSite(*site, machineValues));
  llvm::CallInst* call =
      ir_.CreateCall(type, target, arguments, {llvm::OperandBundleDef("deopt", valuesOf(machineValues))});
  call->addFnAttr(llvm::Attribute::get(context_, "statepoint-id", std::to_string(states_.size() - 1)));
  return call;
}

llvm::CallInst* Lowering::callLeaf(const void* function, llvm::Type* result, const Values& arguments,
                                   MemoryEffects effects) {
  llvm::CallInst* leaf = call(constantPointer(function), result, arguments, nullptr);
  leaf->addFnAttr(llvm::Attribute::get(context_, "gc-leaf-function"));
  leaf->addFnAttr(llvm::Attribute::WillReturn);
  leaf->setDoesNotThrow();
  leaf->setMemoryEffects(effects);
  return leaf;
}

llvm::CallInst* Lowering::callRuntime(const void* function, llvm::Type* result, Values arguments, Node* site) {
  arguments.insert(arguments.begin(), constantPointer(function));
  llvm::CallInst* slowPath = call(constantPointer(functionAddress(ferryCallRuntime)), result, arguments, site);
  // A mere safepoint moves objects but leaves their fields alone, so loaded values stay in registers. Under a guard,
  // though, no access may drift across it; and an OutOfMemoryError's constructor adds to the counts.
  if (site->effect() == Effect::Safepoint && !hasGuards_ && !(target_.counts && site->isAllocation())) {
    slowPath->setMemoryEffects(MemoryEffects::readOnly() | MemoryEffects::inaccessibleMemOnly());
  }
  return slowPath;
}

llvm::Value* Lowering::lowerCall(Node* node) {
  Values arguments = valuesOf(node->inputs);
  llvm::LoadInst* entry = ir_.CreateLoad(
      ir_.getPtrTy(), offsetBy(ir_.CreateIntToPtr(arguments[0], ir_.getPtrTy()), offsetof(Method, entry)));
  entry->setAtomic(llvm::AtomicOrdering::Unordered);
  llvm::CallInst* bits = call(entry, returnedType(node->type), arguments, node);
  bits->setCallingConv(kMethodConvention);
  return ir_.CreateBitCast(bits, typeOf(node->type));
}

llvm::Value* Lowering::lowerLeafCall(Node* node) {
  MemoryEffects effects = MemoryEffects::none();
  if (node->op == Op::LeafCall) effects = MemoryEffects::readOnly() | MemoryEffects::inaccessibleMemOnly();
  if (node->isWritingLeafCall()) effects |= MemoryEffects::argMemOnly();
  llvm::CallInst* leaf =
      callLeaf(pointerAt<void>(addressOfSymbol(node->symbol)), typeOf(node->type), valuesOf(node->inputs), effects);
  if (!node->readsOtherMemory) setAlias(leaf, node->access.alias);
  return leaf;
}

llvm::Type* Lowering::returnedType(Type type) {
  return typeOf(type == Type::Float ? Type::Int : type == Type::Double ? Type::Long : type);
}

void Lowering::lowerReturn(Node* node) {
  if (node->inputs.empty()) {
    ir_.CreateRetVoid();
  } else {
    ir_.CreateRet(ir_.CreateBitCast(valueOf(node->inputs[0]), function_->getReturnType()));
  }
}

void Lowering::lowerTrap(Node* node) {
  if (node->op == Op::Trap && !node->inputs.empty()) {
    ir_.CreateStore(valueOf(node->inputs[0]), threadField(offsetof(vm::ThreadState, pendingException)),
                    /*isVolatile=*/true);
  }
  llvm::CallInst* trap = call(constantPointer(functionAddress(ferryTrap)), ir_.getVoidTy(), {}, node);
  trap->setDoesNotReturn();
  trap->addFnAttr(llvm::Attribute::Cold);
  ir_.CreateUnreachable();
}

}  // namespace ferry::jit
