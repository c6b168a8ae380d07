// The block before a loop, as a place to move work to.
//
// A check that moves there may fail although the program would not have. It then resumes the interpreter before the
// loop, and marks the loop so that the next compilation is more careful.
#pragma once

#include "jit/ir/emitter.h"
#include "vm/code/compile_broker.h"

namespace ferry::jit {

class Preheader : public Emitter {
 public:
  Preheader(Graph& graph, const Loop& loop, const Target& target, const vm::CompileRequest& request);

  // May code here trap for this reason?
  bool mayTrap(TrapReason reason) const;
  // The reason that a check of the loop's has once it is here; nothing if it must stay.
  std::optional<TrapReason> reasonIfHoisted(const Node& check) const;
  // A constant if the condition is known to hold.
  Node* require(Node* condition, TrapReason reason);
  // Makes the node resume before the loop, if it deoptimises.
  void giveState(Node& node) const;

  double iterationsPerEntry() const { return loop_.header->frequency / block->frequency; }

 private:
  const Loop& loop_;
  const Target& target_;
  const vm::CompileRequest& request_;
  const Node* entry_;
};

}  // namespace ferry::jit
