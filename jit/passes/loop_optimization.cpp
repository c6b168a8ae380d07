// Loops, from the inside out. First all that does not change is moved out, which leaves the bounds checks in a form
// that a counted loop can hoist too. What remains of a numeric loop is then free of exits, and LLVM vectorises it.
#include <algorithm>
#include <set>

#include "jit/passes/counted_loop.h"
#include "jit/passes/passes.h"

namespace ferry::jit {
namespace {

// With fewer, checking an index's extremes costs more than checking the index.
constexpr double kMinIterationsToHoistRanges = 2.5;

std::set<AliasClass> findWrittenMemory(const Loop& loop) {
  std::set<AliasClass> written;
  for (const Block* block : loop.blocks) {
    for (const Node* node : block->nodes) {
      if (node->effect() == Effect::Clobbers) written.insert(kAnyAlias);
      if (node->op == Op::Store || node->isWritingLeafCall()) written.insert(node->access.alias);
    }
  }
  return written;
}

void hoistInvariants(const Loop& loop, Preheader& preheader) {
  std::set<AliasClass> written = findWrittenMemory(loop);
  auto mayMove = [&](Node* node) {
    if (std::ranges::any_of(node->inputs, [&](Node* input) { return loop.contains(input->block); })) return false;
    if (node->op == Op::Check) return preheader.reasonIfHoisted(*node).has_value();
    if (node->op != Op::Load) return node->effect() == Effect::Pure;
    const MemoryAccess& access = node->access;
    return !access.isPinned && (access.isFinal || !written.contains(kAnyAlias)) && !written.contains(access.alias);
  };
  for (Block* block : loop.blocks) {
    bool runsOftenEnough = block->frequency >= preheader.block->frequency || loop.runsInEveryIteration(block);
    if (block->loop != &loop || !runsOftenEnough) continue;
    for (Node* node : std::exchange(block->nodes, {})) {
      if (mayMove(node)) {
        if (node->op == Op::Check) node->trapReason = preheader.reasonIfHoisted(*node).value_or(node->trapReason);
        if (node->state != nullptr) preheader.giveState(*node);
        node->block = preheader.block;
      }
      node->block->nodes.push_back(node);
    }
  }
}

bool isTight(const Loop& loop) {
  auto waits = [](const Node* node) { return node->op != Op::Poll && node->effect() >= Effect::Safepoint; };
  return loop.isInnermost && std::ranges::none_of(loop.blocks, [&](const Block* block) {
           return std::ranges::any_of(block->nodes, waits);
         });
}

}  // namespace

void optimizeLoops(Graph& graph, const Target& target, const vm::CompileRequest& request) {
  std::vector<CountedLoop> tightLoops;
  for (Loop& loop : graph.loops) {
    Preheader preheader(graph, loop, target, request);
    hoistInvariants(loop, preheader);
    if (preheader.iterationsPerEntry() < kMinIterationsToHoistRanges) continue;
    std::optional<CountedLoop> counted = CountedLoop::make(loop, preheader);
    if (!counted) continue;
    counted->hoistRangeChecks(preheader);
    if (isTight(loop)) tightLoops.push_back(*counted);
  }
  // This adds blocks that belong to no loop yet, so it waits until nothing more is hoisted.
  for (CountedLoop& counted : tightLoops) {
    counted.applyReplacements();
    Preheader preheader(graph, counted.loop(), target, request);
    if (target.polls && !counted.removePoll(preheader)) continue;
    if (!target.hasGuards) continue;
    Preheader stripStart(graph, counted.loop(), target, request);
    hoistGuards(counted, stripStart, target);
  }
  graph.analyzeControlFlow();
}

void removeLoopMarks(Graph& graph) {
  for (Block* block : graph.blocks) {
    // A loop whose back edge was pruned is none.
    bool isHeader = block->loop != nullptr && block->loop->header == block;
    std::erase_if(block->nodes,
                  [&](const Node* node) { return node->op == Op::LoopEntry || (node->op == Op::Poll && !isHeader); });
  }
}

}  // namespace ferry::jit
