#include "jit/backend/ir_checker.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Verifier.h>

#include "jit/backend/lowering.h"

namespace ferry::jit {
namespace {

bool isReference(const llvm::Type* type) {
  return type->isPtrOrPtrVectorTy() && type->getPointerAddressSpace() == kHeapAddressSpace;
}

const char* faultOf(const llvm::Instruction& instruction) {
  llvm::Type* type = instruction.getType();
  if (llvm::isa<llvm::CastInst>(instruction) &&
      isReference(type) != isReference(instruction.getOperand(0)->getType())) {
    return "a reference is cast, and the collector loses track of it";
  }
  if (llvm::any_of(type->subtypes(), isReference) && type->isAggregateType() &&
      !llvm::isa<llvm::AtomicCmpXchgInst>(instruction)) {
    return "a reference lies in an aggregate, where it is not relocated";
  }
  if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction); part != nullptr && isReference(type)) {
    for (const llvm::Instruction* earlier = part; earlier != part->getAggregateOperand();
         earlier = earlier->getPrevNode()) {
      const auto* call = llvm::dyn_cast_or_null<llvm::CallInst>(earlier);
      if (earlier == nullptr || (call != nullptr && call->hasDeoptState()))
        return "a reference may pass a safepoint in an aggregate";
    }
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || llvm::isa<llvm::IntrinsicInst>(call) || call->hasFnAttr("gc-leaf-function")) return nullptr;
  return call->hasDeoptState() && call->hasFnAttr("statepoint-id") ? nullptr : "a call that may collect has no state";
}

}  // namespace

std::optional<std::string> findFault(const llvm::Function& function) {
  std::string message;
  llvm::raw_string_ostream out(message);
  if (llvm::verifyFunction(function, &out)) return message;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const char* fault = faultOf(instruction)) {
      out << fault << ":" << instruction;
      return message;
    }
  }
  return std::nullopt;
}

}  // namespace ferry::jit
