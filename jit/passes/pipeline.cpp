#include "jit/passes/pipeline.h"

#include <fmt/format.h>

#include <cstdio>
#include <functional>

#include "jit/frontend/parser.h"
#include "jit/ir/printer.h"
#include "jit/passes/passes.h"

namespace ferry::jit {
namespace {

constexpr int kEscapeAnalysisRounds = 6;

// Runs the passes. For a method that --jit-print names, -Dferry.jit.printPasses=true lists the graph after each.
class PassRunner {
 public:
  PassRunner(Graph& graph, const Target& target, const vm::CompileRequest& request)
      : graph_(graph), target_(target), request_(request) {}

  void run(std::string_view name, void (*pass)(Graph&, const Target&)) const {
    pass(graph_, target_);
    printAfter(name);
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
    if (!target_.printsPasses) return;
    std::string title = titleOf(*request_.method, request_.osrBci);
    std::fputs(fmt::format("After {}: {}\n{}", name, title, listGraph(graph_)).c_str(), stderr);
  }

 private:
  Graph& graph_;
  const Target& target_;
  const vm::CompileRequest& request_;
};

void optimizeGraph(Graph& graph, const Target& target, const vm::CompileRequest& request) {
  PassRunner passes(graph, target, request);
  passes.printAfter("buildGraph");
  passes.run("omitGuards", omitGuards);
  passes.run("simplify", simplify);
  passes.run("pauseInSpinLoops", pauseInSpinLoops);
  if (target.tier == vm::Tier::Optimized) {
    // A counter watches objects, so while it is on they must exist.
    if (!target.countsExactly) replaceObjects(graph, target, request);
    passes.run("expandBoxes", expandBoxes);
    passes.run("omitGuards", omitGuards);
    passes.run("coarsenLocks", coarsenLocks);
    passes.run("optimizeLoops", [&](Graph&) { optimizeLoops(graph, target, request); });
  }
  passes.run("removeLoopMarks", removeLoopMarks);
  if (target.tier == vm::Tier::Optimized) passes.run("simplify", simplify);
  passes.run("groupGuards", groupGuards);
  passes.run("insertBarriers", insertBarriers);
}

}  // namespace

void replaceObjects(Graph& graph, const Target& target, const vm::CompileRequest& request) {
  PassRunner passes(graph, target, request);
  for (int round = 0; round < kEscapeAnalysisRounds; round++) {
    if (passes.changes("mergeAllocations", mergeAllocations)) passes.run("simplify", simplify);
    if (!passes.changes("eliminateAllocations", eliminateAllocations)) break;
    passes.run("simplify", simplify);
  }
}

vm::CompileResult prepareGraph(vm::Thread& thread, const vm::CompileRequest& request, const Target& target,
                               Graph& graph) {
  vm::HandleScope constants(thread);
  if (std::optional<vm::Refusal> refusal = buildGraph(thread, request, target, graph)) return *refusal;
  optimizeGraph(graph, target, request);
  if (target.checksItself) requireNoFault(graph.findFault(), *request.method);
  auto code = std::make_unique<vm::CompiledCode>();
  code->method = request.method;
  graph.makeRootsPermanent(*code);
  code->tier = target.tier;
  code->osrBci = request.osrBci;
  code->dependencies = graph.dependencies;
  code->omittedGuards = graph.omittedGuards;
  return code;
}

void requireNoFault(const std::optional<std::string>& fault, const Method& method) {
  if (fault) fatal(("while compiling " + method.qualifiedName() + ": " + *fault).c_str());
}

}  // namespace ferry::jit
