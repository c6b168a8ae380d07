// One pass over the code, in which the stack map stands in for the frame wherever control can arrive by a jump.
#include <algorithm>

#include "vm/verifier/methods.h"
#include "vm/verifier/rules.h"
#include "vm/verifier/stack_map.h"

namespace ferry::vm::verifier {
namespace {

class TypeChecker {
 public:
  TypeChecker(TypeSystem& types, const Code& code, Rules& rules, Budget& budget)
      : types_(types),
        code_(code),
        rules_(rules),
        frame_(rules.frame),
        budget_(budget),
        map_(types, code, rules.frame, budget) {}

  bool check() {
    try {
      for (const ExceptionHandler& handler : code_.handlers) {
        bci_ = handler.handlerBci;
        caughtTypes_.push_back(rules_.caughtBy(handler));
      }
      checkInstructions();
    } catch (Rejection& rejection) {
      rules_.locate(rejection, bci_);
      throw;
    }
    return hasTopOnStack_;
  }

 private:
  void checkInstructions() {
    std::span<const StackMap::Entry> ahead = map_.entries();
    bool fallsIn = true;
    bool localsChanged = true;
    for (uint32_t next = 0; next < code_.bytecode.size();) {
      bci_ = next;
      if (!ahead.empty() && ahead.front().bci == bci_) {
        if (fallsIn) checkArrival(bci_, frame_.stack);
        adopt(ahead.front());
        ahead = ahead.subspan(1);
        localsChanged = true;
      } else if (!fallsIn) {
        reject("follows a jump, a return or a throw, but has no frame in the stack map");
      }
      checkHandlers(localsChanged);

      Bytecode instruction = decodeBytecode(code_.bytecode, bci_);
      next = instruction.nextBci;
      if (!ahead.empty() && ahead.front().bci < next) reject("has a frame of the stack map inside it");
      Flow flow = opcodeInfo(instruction.opcode).flow;
      if (flow == Flow::Subroutine) reject("cannot be checked against a stack map");
      localsChanged = rules_.apply(instruction);
      forEachTarget(code_.bytecode, instruction, [&](uint32_t target) { checkArrival(target, frame_.stack); });
      fallsIn = flow == Flow::Next || flow == Flow::Branch;
    }
    if (fallsIn) reject("falls off the end of the code");
  }

  void adopt(const StackMap::Entry& entry) {
    std::span<const Type> locals = map_.localsOf(entry);
    std::span<const Type> stack = map_.stackOf(entry);
    budget_.spend(locals.size());
    frame_.locals.assign(locals.begin(), locals.end());
    frame_.stack.assign(stack.begin(), stack.end());
    frame_.thisIsUninitialized = entry.thisIsUninitialized;
    hasTopOnStack_ |= std::ranges::count(stack, Type(Kind::Top)) > 0;
  }

  // While the locals stay the same, only a range that begins here has anything new to check.
  void checkHandlers(bool localsChanged) {
    if (!localsChanged && bci_ != nextRangeBci_) return;
    budget_.spend(code_.handlers.size());
    nextRangeBci_ = UINT32_MAX;
    for (size_t index = 0; index < code_.handlers.size(); index++) {
      const ExceptionHandler& handler = code_.handlers[index];
      if (handler.startBci > bci_) nextRangeBci_ = std::min<uint32_t>(nextRangeBci_, handler.startBci);
      if (handler.covers(bci_)) checkArrival(handler.handlerBci, {&caughtTypes_[index], 1});
    }
  }

  void checkArrival(uint32_t target, std::span<const Type> stack) {
    const StackMap::Entry* entry = map_.find(target);
    if (entry == nullptr) reject("leads to bci {}, which has no frame in the stack map", target);
    if (stack.size() != entry->stackCount) {
      reject("has {} stack slots, but the stack map at bci {} has {}", stack.size(), target, entry->stackCount);
    }
    budget_.spend(entry->localCount + entry->stackCount);
    auto expect = [&](std::string_view place, uint32_t index, Type found, Type wanted) {
      if (types_.isAssignable(found, wanted)) return;
      reject("has {} in {} {}, but the stack map at bci {} has {}", types_.describe(found), place, index, target,
             types_.describe(wanted));
    };
    for (uint32_t index = 0; Type wanted : map_.localsOf(*entry)) {
      expect("local", index, frame_.local(index), wanted);
      index++;
    }
    for (uint32_t index = 0; Type wanted : map_.stackOf(*entry)) {
      expect("stack slot", index, stack[index], wanted);
      index++;
    }
    if (frame_.thisIsUninitialized && !entry->thisIsUninitialized) {
      reject("has not initialised `this`, but the stack map at bci {} says so", target);
    }
  }

  TypeSystem& types_;
  const Code& code_;
  Rules& rules_;
  Frame& frame_;
  Budget& budget_;
  StackMap map_;
  std::vector<Type> caughtTypes_;  // By handler.
  uint32_t bci_ = 0;
  uint32_t nextRangeBci_ = 0;
  bool hasTopOnStack_ = false;
};

}  // namespace

bool checkAgainstStackMap(TypeSystem& types, const MethodInfo& method) {
  Budget budget;
  Rules rules(types, method, budget);
  rules.enter();
  return TypeChecker(types, method.code, rules, budget).check();
}

}  // namespace ferry::vm::verifier
