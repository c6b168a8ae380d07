#include "jit/passes/pipeline.h"

#include <fmt/format.h>

#include <cstdio>
#include <functional>

#include "jit/frontend/parser.h"
#include "jit/ir/printer.h"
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

// Runs the passes. For a method that --jit-print names, -Dferry.jit.printPasses=true lists the graph after each.
class PassRunner {
 public:
  PassRunner(Graph& graph, const vm::CompileRequest& request) : graph_(graph), request_(request) {
    const auto& properties = vm::runtime().options.properties;
    prints_ = request.prints && request.tier == vm::Tier::Optimized &&
              std::ranges::count(properties, std::pair<std::string, std::string>("ferry.jit.printPasses", "true")) != 0;
  }

  void run(std::string_view name, const std::function<void(Graph&)>& pass) const {
    pass(graph_);
    printAfter(name);
  }

  // For a pass that says whether it changed the graph.
  bool changes(std::string_view name, bool (*pass)(Graph&)) const {
    bool hasChanged = pass(graph_);
    printAfter(name);
    return hasChanged;
  }

  void printAfter(std::string_view name) const {
    if (!prints_) return;
    std::string title = titleOf(*request_.method, request_.osrBci);
    std::fputs(fmt::format("After {}: {}\n{}", name, title, listGraph(graph_)).c_str(), stderr);
  }

 private:
  Graph& graph_;
  const vm::CompileRequest& request_;
  bool prints_;
};

void optimizeGraph(Graph& graph, const vm::CompileRequest& request) {
  PassRunner passes(graph, request);
  passes.printAfter("buildGraph");
  passes.run("omitGuards", omitGuards);
  passes.run("simplify", simplify);
  if (request.tier == vm::Tier::Optimized) {
    // A counter watches objects, so while it is on they must exist.
    for (int round = 0; round < kEscapeAnalysisRounds && !vm::countsExactly(); round++) {
      if (passes.changes("mergeAllocations", mergeAllocations)) passes.run("simplify", simplify);
      if (!passes.changes("eliminateAllocations", eliminateAllocations)) break;
      passes.run("simplify", simplify);
    }
    passes.run("expandBoxes", expandBoxes);
    passes.run("omitGuards", omitGuards);
    passes.run("coarsenLocks", coarsenLocks);
    passes.run("optimizeLoops", [&](Graph&) { optimizeLoops(graph, request); });
  }
  passes.run("removeLoopMarks", removeLoopMarks);
  if (request.tier == vm::Tier::Optimized) passes.run("simplify", simplify);
  passes.run("insertBarriers", insertBarriers);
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
