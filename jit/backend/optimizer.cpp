#include "jit/backend/optimizer.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include "jit/backend/late_operations.h"
#include "vm/runtime/barriers.h"

namespace ferry::jit {
namespace {

void run(llvm::Module& module, llvm::TargetMachine& target, const std::string& pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&target);
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

}  // namespace

void optimize(llvm::Function& function, llvm::TargetMachine& target, bool hasLoops) {
  const std::string combine = "instcombine<no-verify-fixpoint>";
  std::string pipeline = "simplifycfg,early-cse<memssa>," + combine + ",jump-threading,simplifycfg";
  if (hasLoops) {
    // Unswitching makes the copy of a loop that runs while its guard group is open.
    const std::string unswitch = vm::barriers.guard != nullptr ? ",simple-loop-unswitch<nontrivial>" : "";
    pipeline += ",loop-mssa(loop-rotate,licm" + unswitch + "),simplifycfg," + combine +
                ",loop(indvars,loop-deletion,loop-unroll-full),gvn,simplifycfg,loop-vectorize,loop-load-elim," +
                combine + ",simplifycfg,loop-unroll<O2>," + combine + ",loop-mssa(licm),simplifycfg";
  }
  if (const char* other = getenv(hasLoops ? "FERRY_LOOP_PIPELINE" : "FERRY_PIPELINE")) pipeline = other;  // TUNING
  run(*function.getParent(), target, "function(" + pipeline + ")");
}

void placeStatepoints(llvm::Function& function, llvm::TargetMachine& target) {
  run(*function.getParent(), target, "rewrite-statepoints-for-gc");
  expandLateOperations(*function.getParent());
}

}  // namespace ferry::jit
