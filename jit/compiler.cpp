// One compilation, from bytecode to machine code.
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <cstdio>

#include "jit/backend/code_generator.h"
#include "jit/backend/ir_checker.h"
#include "jit/backend/lowering.h"
#include "jit/backend/optimizer.h"
#include "jit/frontend/parser.h"
#include "jit/listing.h"
#include "jit/passes/passes.h"
#include "vm/runtime/barriers.h"
#include "vm/runtime/runtime.h"

namespace ferry::jit {
namespace {

constexpr int kEscapeAnalysisRounds = 4;

// The modes that tests run in pay for checking the compiler's own work.
bool checksItself(const vm::CompileRequest& request) {
  const vm::Options& options = vm::runtime().options;
  return !request.speculates || options.jitMode == vm::JitMode::Blocking || options.gcStress != 0 ||
         options.guardStressSeed;
}

void requireNoFault(const std::optional<std::string>& fault, const Method& method) {
  if (fault) fatal(("while compiling " + method.qualifiedName() + ": " + *fault).c_str());
}

void optimizeGraph(Graph& graph, const vm::CompileRequest& request) {
  simplify(graph);
  // A counter watches objects, so while it is on they must exist.
  for (int round = 0; round < kEscapeAnalysisRounds && !vm::barriers.counts && eliminateAllocations(graph); round++)
    simplify(graph);
  optimizeLoops(graph, request);
  simplify(graph);
  insertBarriers(graph);
}

class LlvmCompiler final : public vm::Compiler {
 public:
  vm::CompileResult compile(vm::Thread& thread, const vm::CompileRequest& request) override {
    Method& method = *request.method;
    Graph graph;
    {
      vm::HandleScope constants(thread);
      if (std::optional<vm::Refusal> refusal = buildGraph(thread, request, graph)) return *refusal;
      optimizeGraph(graph, request);
      graph.makeRootsPermanent(*method.holder->loader);
    }
    vm::BlockedScope offHeap(thread);
    if (checksItself(request)) requireNoFault(graph.findFault(), method);
    auto code = std::make_unique<vm::CompiledCode>();
    code->method = &method;
    code->osrBci = request.osrBci;
    code->dependencies = graph.dependencies;

    llvm::LLVMContext context;
    context.setDiscardValueNames(true);
    std::unique_ptr<llvm::Module> module = generator_.newModule(context);
    llvm::Function& function = *Lowering(graph, *code, *module, request.prints).lower();
    optimizer_.optimize(function, !graph.loops.empty());
    if (checksItself(request)) requireNoFault(findFault(function), method);
    optimizer_.placeStatepoints(function);
    if (request.prints) std::fputs(listCode(graph, *code, generator_.assemblyOf(*module)).c_str(), stderr);
    if (!generator_.generate(*module, *code)) return vm::Refusal{"code-cache-full"};
    return code;
  }

 private:
  CodeGenerator generator_;
  Optimizer optimizer_{generator_.target()};
};

}  // namespace
}  // namespace ferry::jit

extern "C" ferry::vm::Compiler* ferryCreateCompiler() { return new ferry::jit::LlvmCompiler; }
