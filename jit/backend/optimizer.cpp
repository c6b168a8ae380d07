#include "jit/backend/optimizer.h"

#include <fmt/format.h>
#include <llvm/IR/Module.h>

#include "jit/backend/late_operations.h"
#include "jit/backend/wrapping_indices.h"

namespace ferry::jit {
namespace {

constexpr std::string_view kCombine = "instcombine<no-verify-fixpoint>";
constexpr std::string_view kScalarPasses = "function(simplifycfg,early-cse<memssa>,{0},jump-threading,simplifycfg)";
constexpr std::string_view kLoopPasses =
    "function(loop-mssa(loop-rotate,licm),simplifycfg,{0},loop(indvars,loop-deletion,loop-unroll-full),gvn,"
    "simplifycfg,loop-simplify,{2},loop-vectorize,loop-load-elim,{0},simplifycfg,"
    "loop-unroll<O2>,{0},loop-mssa(licm),simplifycfg{1})";

}  // namespace

Optimizer::Optimizer(llvm::TargetMachine& machine) : builder_(&machine) {
  builder_.registerModuleAnalyses(modules_);
  builder_.registerFunctionAnalyses(functions_);
  builder_.registerLoopAnalyses(loops_);
  builder_.crossRegisterProxies(loops_, functions_, callGraph_, modules_);
  builder_.registerPipelineParsingCallback([](llvm::StringRef name, llvm::FunctionPassManager& passes, auto /*inner*/) {
    bool isOurs = name == llvm::StringRef(KeepWrappingIndicesScalar::kName);
    if (isOurs) passes.addPass(KeepWrappingIndicesScalar());
    return isOurs;
  });
  scalarPasses_ = parse(fmt::format(kScalarPasses, kCombine));
  loopPasses_ = parse(fmt::format(kLoopPasses, kCombine, "", KeepWrappingIndicesScalar::kName));
  // Sinking leaves the bounds of a guard group's ranges to the rare path that needs them.
  guardedLoopPasses_ = parse(fmt::format(kLoopPasses, kCombine, ",sink", KeepWrappingIndicesScalar::kName));
  statepointPasses_ = parse("rewrite-statepoints-for-gc");
}

void Optimizer::optimize(llvm::Function& function, const Target& target, bool hasLoops) {
  run(scalarPasses_, *function.getParent());
  if (hasLoops) run(target.hasGuards ? guardedLoopPasses_ : loopPasses_, *function.getParent());
}

void Optimizer::placeStatepoints(llvm::Function& function, const Target& target) {
  run(statepointPasses_, *function.getParent());
  expandLateOperations(*function.getParent(), target);
}

llvm::ModulePassManager Optimizer::parse(const std::string& pipeline) {
  llvm::ModulePassManager passes;
  llvm::cantFail(builder_.parsePassPipeline(passes, pipeline));
  return passes;
}

void Optimizer::run(llvm::ModulePassManager& passes, llvm::Module& module) {
  passes.run(module, modules_);
  // The results of analyses point into the module.
  loops_.clear();
  functions_.clear();
  modules_.clear();
}

}  // namespace ferry::jit
