#include "jit/backend/late_operations.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "jit/backend/lowering.h"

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

void expandLateOperations(llvm::Module& module, const Target& target) {
  expandCalls(module, kAsObject, [](llvm::IRBuilder<>& ir, llvm::CallInst* call) {
    call->replaceAllUsesWith(ir.CreateIntToPtr(call->getArgOperand(0), call->getType()));
  });
  expandCalls(module, kMarkCard, [&](llvm::IRBuilder<>& ir, llvm::CallInst* call) {
    auto cardOf = [&](llvm::Value* pointer) {
      llvm::Value* index = ir.CreateLShr(ir.CreatePtrToInt(pointer, ir.getInt64Ty()), gc::kCardShift);
      return ir.CreateIntToPtr(ir.CreateAdd(index, ir.getInt64(target.cardTableBias)), ir.getPtrTy());
    };
    llvm::Value* card = cardOf(call->getArgOperand(0));
    llvm::Value* dirty = ir.getInt8(gc::kDirtyCard);
    llvm::Value* isClean = ir.CreateICmpNE(ir.CreateLoad(ir.getInt8Ty(), card), dirty);
    llvm::MDNode* rarely = llvm::MDBuilder(ir.getContext()).createUnlikelyBranchWeights();
    ir.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(isClean, call, /*Unreachable=*/false, rarely));
    ir.CreateStore(dirty, card);
    ir.CreateStore(dirty, cardOf(card));
  });
}

}  // namespace ferry::jit
