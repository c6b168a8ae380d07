// A loop whose int counter moves by a fixed stride towards a fixed limit.
//
// Its counters are widened to 64 bits, where they cannot wrap. An index that is affine in them is then in bounds in
// every iteration if it is in the first and the last, and LLVM can see how addresses advance.
#pragma once

#include <functional>

#include "jit/passes/preheader.h"

namespace ferry::jit {

class CountedLoop {
 public:
  // Rewrites the loop's counters and its test. Nothing, and no change, if the loop is of another kind.
  static std::optional<CountedLoop> make(Loop& loop, Preheader& preheader);

  // Replaces checks of affine values by checks of their extremes, before the loop.
  void hoistRangeChecks(Preheader& preheader);
  // Either assumes that the loop is short, or runs it in strips with a poll before each. False if neither can be done.
  bool removePoll(Preheader& preheader);

  bool isAffine(Node* value) const;
  // Emits, before the loop or its strip, what the affine value is in the first and the last iteration that gets to
  // `where`. Both are meaningless if isSkipped(where).
  std::pair<Node*, Node*> extremes(Node* value, const Block* where);
  Node* isSkipped(const Block* where);

  // Follows Graph::applyReplacements, which does not know of the nodes held here.
  void applyReplacements();
  Loop& loop() const { return *loop_; }

 private:
  struct Counter {
    Node* narrow;  // As the program sees it.
    Node* wide;    // A phi.
    Node* stride;
  };

  CountedLoop(Graph& graph, Loop& loop) : graph_(&graph), loop_(&loop) {}

  Emitter before() const { return {*graph_, loop_->preheader()}; }
  bool isInvariant(Node* value) const { return !loop_->contains(withoutPi(value)->block); }
  Node* widenInvariant(Node* value) const;
  // What the phi gains in each iteration, as an operation and its second operand; null if that varies.
  Node* findStep(Node* phi) const;
  bool adoptTest(Block* block, Preheader& preheader);
  void widenCounter(Node* phi);
  void setEnd(Node* end);
  double growthOf(Node* value) const;
  Node* evaluate(Emitter out, Node* value, const std::function<Node*(const Counter&)>& valueOf) const;
  Node* predicateFor(Node* condition, const Block* where);
  void stripMine(Node* poll);

  Graph* graph_;
  Loop* loop_;
  std::vector<Counter> counters_;  // The one that is tested comes first.
  bool ascends_ = true;
  Node* test_ = nullptr;   // The branch. It stays while the counter has not reached `end_`.
  Block* body_ = nullptr;  // Where it stays.
  Node* end_ = nullptr;
  Node* isEmpty_ = nullptr;
  Node* lastIteration_ = nullptr;  // Counted from zero.
};

// Guards all that a loop without safepoints accesses, before it starts.
void hoistGuards(CountedLoop& counted, Preheader& preheader, const Target& target);

}  // namespace ferry::jit
