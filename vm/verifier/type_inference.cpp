// A forward dataflow analysis over basic blocks. Subroutines are handled as in TypeFlow: frames that hold different
// return addresses are never joined, so a subroutine is verified once for each way of calling it.
#include <algorithm>
#include <set>

#include "vm/bytecode/control_flow.h"
#include "vm/bytecode/liveness.h"
#include "vm/verifier/methods.h"
#include "vm/verifier/rules.h"

namespace ferry::vm::verifier {
namespace {

uint32_t returnBciIn(Type type) { return type.kind() == Kind::ReturnAddress ? type.payload() : 0; }

bool sameContext(const Frame& left, const Frame& right) {
  for (uint32_t index = 0; index < std::max(left.locals.size(), right.locals.size()); index++) {
    if (returnBciIn(left.local(index)) != returnBciIn(right.local(index))) return false;
  }
  return std::ranges::equal(left.stack, right.stack, {}, returnBciIn, returnBciIn);
}

class Inference {
 public:
  Inference(TypeSystem& types, const MethodInfo& method)
      : types_(types),
        code_(method.code),
        rules_(types, method, budget_),
        flow_(code_),
        entryFrames_(flow_.blocks().size()) {
    if (flow_.hasSubroutines()) liveness_.emplace(code_, flow_);
  }

  bool solve() {
    try {
      for (const ExceptionHandler& handler : code_.handlers) {
        bci_ = handler.handlerBci;
        caughtTypes_.push_back(rules_.caughtBy(handler));
      }
      rules_.enter();
      flowInto(0, rules_.frame);
      while (!pending_.empty()) {
        auto [block, context] = pending_.extract(pending_.begin()).value();
        rules_.frame = entryFrames_[block][context];
        runBlock(flow_.blocks()[block]);
      }
    } catch (Rejection& rejection) {
      rules_.locate(rejection, bci_);
      throw;
    }
    return flow_.hasSubroutines();
  }

 private:
  void runBlock(const BasicBlock& block) {
    Frame& frame = rules_.frame;
    budget_.spend(frame.size() + 4 * (block.endBci - block.startBci));
    bool localsChanged = true;
    for (bci_ = block.startBci;;) {
      if (localsChanged && !block.handlers.empty()) flowIntoHandlers();
      Bytecode instruction = decodeBytecode(code_.bytecode, bci_);
      uint32_t returnBci = instruction.opcode == Opcode::ret ? returnBciIn(frame.local(instruction.operand)) : 0;
      localsChanged = rules_.apply(instruction);
      if (bci_ == block.lastBci) return leaveBlock(block, opcodeInfo(instruction.opcode).flow, returnBci);
      bci_ = instruction.nextBci;
    }
  }

  void leaveBlock(const BasicBlock& block, Flow flow, uint32_t returnBci) {
    size_t end = code_.bytecode.size();
    bool fallsThrough = flow == Flow::Next || flow == Flow::Branch;
    if ((fallsThrough && block.endBci == end) || returnBci == end) reject("falls off the end of the code");
    if (flow == Flow::SubroutineReturn) return flowInto(flow_.blockIndexAt(returnBci), rules_.frame);
    for (uint32_t successor : block.successors) flowInto(successor, rules_.frame);
  }

  void flowIntoHandlers() {
    budget_.spend(code_.handlers.size());
    Frame catching{rules_.frame.locals, {Kind::Top}, rules_.frame.thisIsUninitialized};
    for (size_t index = 0; index < code_.handlers.size(); index++) {
      if (!code_.handlers[index].covers(bci_)) continue;
      catching.stack[0] = caughtTypes_[index];
      flowInto(flow_.blockIndexAt(code_.handlers[index].handlerBci), catching);
    }
  }

  void flowInto(uint32_t block, const Frame& frame) {
    if (!liveness_) return join(block, frame);
    // A subroutine that was left by a jump or an exception leaves its return address behind.
    Frame tidied = frame;
    LiveLocals live = liveness_->liveLocalsAt(flow_.blocks()[block].startBci);
    for (uint32_t local = 0; local < tidied.locals.size(); local++) {
      if (tidied.locals[local].kind() == Kind::ReturnAddress && !live[local]) tidied.locals[local] = Kind::Top;
    }
    join(block, tidied);
  }

  void join(uint32_t block, const Frame& frame) {
    std::vector<Frame>& known = entryFrames_[block];
    uint32_t target = flow_.blocks()[block].startBci;
    for (size_t context = 0; context < known.size(); context++) {
      budget_.spend(1 + frame.size() + known[context].size());
      if (frame.stack.size() != known[context].stack.size()) {
        reject("reaches bci {} with {} stack slots, but another path has {}", target, frame.stack.size(),
               known[context].stack.size());
      }
      if (liveness_ && !sameContext(known[context], frame)) continue;
      if (widen(known[context], frame, target)) pending_.emplace(block, context);
      return;
    }
    budget_.spend(4 * frame.size());
    pending_.emplace(block, known.size());
    known.push_back(frame);
  }

  // Makes `known` cover `other` too. Tells whether it changed.
  bool widen(Frame& known, const Frame& other, uint32_t target) {
    bool changed = other.thisIsUninitialized && !std::exchange(known.thisIsUninitialized, true);
    for (uint32_t index = 0; index < known.locals.size(); index++) {
      Type& slot = known.locals[index];
      Type joined = types_.join(slot, other.local(index), budget_);
      if (joined == Kind::SecondHalf && !known.locals[index - 1].isWide()) joined = Kind::Top;
      changed |= std::exchange(slot, joined) != joined;
    }
    for (size_t index = 0; index < known.stack.size(); index++) {
      Type& slot = known.stack[index];
      Type joined = types_.join(slot, other.stack[index], budget_);
      if (joined == Kind::Top) {
        reject("reaches bci {} with {} in stack slot {}, but another path has {}", target,
               types_.describe(other.stack[index]), index, types_.describe(slot));
      }
      changed |= std::exchange(slot, joined) != joined;
    }
    return changed;
  }

  TypeSystem& types_;
  const Code& code_;
  Budget budget_;
  Rules rules_;
  ControlFlow flow_;
  std::optional<Liveness> liveness_;             // Only for methods with subroutines.
  std::vector<Type> caughtTypes_;                // By handler.
  std::vector<std::vector<Frame>> entryFrames_;  // By block, and then by context.
  std::set<std::pair<size_t, size_t>> pending_;  // Blocks and contexts. Going in bci order saves most revisits.
  uint32_t bci_ = 0;
};

}  // namespace

bool inferTypes(TypeSystem& types, const MethodInfo& method) { return Inference(types, method).solve(); }

}  // namespace ferry::vm::verifier
