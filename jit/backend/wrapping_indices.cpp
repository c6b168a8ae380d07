#include "jit/backend/wrapping_indices.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace ferry::jit {
namespace {

// A whole int would have left the array's bounds long before it wrapped.
constexpr unsigned kIntBits = 32;

bool wouldGoUntested(const llvm::SCEVPredicate* assumption, llvm::ScalarEvolution& evolution) {
  const auto* noWrap = llvm::dyn_cast<llvm::SCEVWrapPredicate>(assumption);
  if (noWrap == nullptr) return false;
  const llvm::SCEVAddRecExpr& index = *noWrap->getExpr();
  return evolution.getTypeSizeInBits(index.getType()) < kIntBits && !index.getStepRecurrence(evolution)->isOne();
}

bool hasWrappingIndex(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::PredicatedScalarEvolution assuming(evolution, loop);
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      llvm::Value* value =
          llvm::isa<llvm::PHINode>(instruction) ? &instruction : getLoadStorePointerOperand(&instruction);
      if (value != nullptr && evolution.isSCEVable(value->getType())) assuming.getAsAddRec(value);
    }
  }
  return llvm::any_of(llvm::cast<llvm::SCEVUnionPredicate>(assuming.getPredicate()).getPredicates(),
                      [&](const llvm::SCEVPredicate* assumption) { return wouldGoUntested(assumption, evolution); });
}

}  // namespace

llvm::PreservedAnalyses KeepWrappingIndicesScalar::run(llvm::Function& function,
                                                       llvm::FunctionAnalysisManager& analyses) {
  llvm::ScalarEvolution& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
  for (llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    if (loop->isInnermost() && hasWrappingIndex(*loop, evolution)) {
      llvm::addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
    }
  }
  return llvm::PreservedAnalyses::all();
}

}  // namespace ferry::jit
