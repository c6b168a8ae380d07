#include "jit/passes/preheader.h"

#include <algorithm>

#include "vm/calls/decoded_code.h"

namespace ferry::jit {
namespace {

// So often a method may be recompiled before the failure of a hoisted profile check is blamed on the hoisting.
constexpr uint32_t kProfileChanges = 2;

}  // namespace

Preheader::Preheader(Graph& graph, const Loop& loop, const Target& target, const vm::CompileRequest& request)
    : Emitter(graph, loop.preheader()),
      loop_(loop),
      target_(target),
      request_(request),
      entry_(*std::ranges::find(block->nodes, Op::LoopEntry, &Node::op)) {}

bool Preheader::mayTrap(TrapReason reason) const {
  const vm::Instruction& start = entry_->state->method->decoded.load()->at(entry_->state->bci);
  return target_.speculates && (start.flags & vm::flagSetBy(reason)) == 0;
}

std::optional<TrapReason> Preheader::reasonIfHoisted(const Node& check) const {
  TrapReason reason = TrapReason::Speculation;
  if (check.trapReason == TrapReason::LongLoop) return std::nullopt;
  if (loop_.runsInEveryIteration(check.block)) {
    if (check.trapReason == TrapReason::Exception || check.trapReason == TrapReason::Hoisting)
      reason = TrapReason::Hoisting;
    if (check.trapReason == TrapReason::Unreached && request_.withdrawals < kProfileChanges) reason = check.trapReason;
  }
  return mayTrap(reason) ? std::optional(reason) : std::nullopt;
}

Node* Preheader::require(Node* condition, TrapReason reason) {
  Node* node = check(condition, nullptr, reason);
  if (node == nullptr) return condition;
  giveState(*node);
  return node;
}

void Preheader::giveState(Node& node) const {
  node.state = entry_->state;
  node.snapshots = entry_->snapshots;
}

}  // namespace ferry::jit
