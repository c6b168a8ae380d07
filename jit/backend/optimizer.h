// LLVM's middle end: a short pipeline, since the graph's own passes have done what is particular to Java.
#pragma once

#include <llvm/Passes/PassBuilder.h>

#include "jit/ir/target.h"

namespace ferry::jit {

class Optimizer {
 public:
  explicit Optimizer(llvm::TargetMachine& machine);

  void optimize(llvm::Function& function, const Target& target, bool hasLoops);
  // Afterwards references are ordinary pointers to LLVM, and nothing may be optimised any more.
  void placeStatepoints(llvm::Function& function, const Target& target);

 private:
  llvm::ModulePassManager parse(const std::string& pipeline);
  void run(llvm::ModulePassManager& passes, llvm::Module& module);

  llvm::LoopAnalysisManager loops_;
  llvm::FunctionAnalysisManager functions_;
  llvm::CGSCCAnalysisManager callGraph_;
  llvm::ModuleAnalysisManager modules_;
  llvm::PassBuilder builder_;
  llvm::ModulePassManager scalarPasses_;
  llvm::ModulePassManager loopPasses_;
  llvm::ModulePassManager guardedLoopPasses_;
  llvm::ModulePassManager statepointPasses_;
};

}  // namespace ferry::jit
