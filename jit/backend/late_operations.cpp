#include "jit/backend/late_operations.h"

#include <llvm/IR/Module.h>

#include "jit/backend/lowering.h"
#include "vm/runtime/barriers.h"

namespace ferry::jit {
namespace {

constexpr llvm::StringLiteral kAsObject = "ferry.as_object";
constexpr llvm::StringLiteral kMarkCard = "ferry.mark_card";

// Writing hidden memory keeps the call in order with safepoints, and out of the way of loads and stores.
llvm::CallInst* callOpaque(llvm::IRBuilder<>& ir, llvm::StringRef name, llvm::Type* result, llvm::Value* argument) {
  llvm::FunctionCallee callee =
      ir.GetInsertBlock()->getModule()->getOrInsertFunction(name, result, argument->getType());
  auto* function = llvm::cast<llvm::Function>(callee.getCallee());
  function->addFnAttr("gc-leaf-function");
  function->setWillReturn();
  function->setDoesNotThrow();
  function->setOnlyAccessesInaccessibleMemory();
  return ir.CreateCall(callee, argument);
}

template <typename Expand>
void expandCalls(llvm::Module& module, llvm::StringRef name, Expand expand) {
  llvm::Function* function = module.getFunction(name);
  while (function != nullptr && !function->use_empty()) {
    auto* call = llvm::cast<llvm::CallInst>(function->user_back());
    llvm::IRBuilder<> ir(call);
    expand(ir, call);
    call->eraseFromParent();
  }
}

}  // namespace

llvm::Value* emitAsObject(llvm::IRBuilder<>& ir, llvm::Value* address) {
  llvm::CallInst* object = callOpaque(ir, kAsObject, ir.getPtrTy(kHeapAddressSpace), address);
  object->addRetAttr(llvm::Attribute::NoAlias);
  object->addRetAttr(llvm::Attribute::NonNull);
  return object;
}

void emitMarkCard(llvm::IRBuilder<>& ir, llvm::Value* slot) { callOpaque(ir, kMarkCard, ir.getVoidTy(), slot); }

void expandLateOperations(llvm::Module& module) {
  expandCalls(module, kAsObject, [](llvm::IRBuilder<>& ir, llvm::CallInst* call) {
    call->replaceAllUsesWith(ir.CreateIntToPtr(call->getArgOperand(0), call->getType()));
  });
  expandCalls(module, kMarkCard, [](llvm::IRBuilder<>& ir, llvm::CallInst* call) {
    llvm::Value* card = ir.CreateLShr(ir.CreatePtrToInt(call->getArgOperand(0), ir.getInt64Ty()), gc::kCardShift);
    card = ir.CreateIntToPtr(ir.CreateAdd(card, ir.getInt64(vm::barriers.cardTableBias)), ir.getPtrTy());
    ir.CreateStore(ir.getInt8(gc::kDirtyCard), card);
  });
}

}  // namespace ferry::jit
