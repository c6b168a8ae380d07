#include "jit/passes/pipeline.h"

#include "jit/frontend/parser.h"
#include "jit/passes/passes.h"
#include "vm/diagnostics/profiling.h"
#include "vm/heap/barriers.h"
#include "vm/runtime/cluster.h"
#include "vm/runtime/runtime.h"

namespace ferry::jit {
namespace {

constexpr int kEscapeAnalysisRounds = 6;
// A method whose classes are shared one after another should settle while it may still speculate.
constexpr uint32_t kWithdrawalsToKeepGuards = 6;

void optimizeGraph(Graph& graph, const vm::CompileRequest& request) {
  omitGuards(graph);
  simplify(graph);
  if (request.tier == vm::Tier::Optimized) {
    // A counter watches objects, so while it is on they must exist.
    for (int round = 0; round < kEscapeAnalysisRounds && !vm::countsExactly(); round++) {
      if (mergeAllocations(graph)) simplify(graph);
      if (!eliminateAllocations(graph)) break;
      simplify(graph);
    }
    expandBoxes(graph);
    omitGuards(graph);
    coarsenLocks(graph);
    optimizeLoops(graph, request);
  }
  removeLoopMarks(graph);
  if (request.tier == vm::Tier::Optimized) simplify(graph);
  insertBarriers(graph);
}

}  // namespace

vm::CompileResult prepareGraph(vm::Thread& thread, const vm::CompileRequest& request, Graph& graph) {
  vm::HandleScope constants(thread);
  // Only a cluster says what it closes.
  graph.mayOmitGuards = vm::cluster != nullptr && request.speculates && request.withdrawals < kWithdrawalsToKeepGuards;
  if (std::optional<vm::Refusal> refusal = buildGraph(thread, request, graph)) return *refusal;
  optimizeGraph(graph, request);
  if (checksItself(request)) requireNoFault(graph.findFault(), *request.method);
  auto code = std::make_unique<vm::CompiledCode>();
  code->method = request.method;
  graph.makeRootsPermanent(*code);
  code->tier = request.tier;
  code->osrBci = request.osrBci;
  code->dependencies = graph.dependencies;
  code->omittedGuards = graph.omittedGuards;
  return code;
}

bool checksItself(const vm::CompileRequest& request) {
  const vm::Options& options = vm::runtime().options;
  return !request.speculates || options.jitMode != vm::JitMode::Background || options.gcStress != 0 ||
         options.guardStressSeed;
}

void requireNoFault(const std::optional<std::string>& fault, const Method& method) {
  if (fault) fatal(("while compiling " + method.qualifiedName() + ": " + *fault).c_str());
}

}  // namespace ferry::jit
