// A forward dataflow analysis. Only the frames at block entries are kept; a query replays its block from there.
#include "vm/bytecode/type_flow.h"

#include <algorithm>
#include <set>

#include "gc/base/assert.h"
#include "vm/bytecode/control_flow.h"
#include "vm/bytecode/liveness.h"

namespace ferry::vm {
namespace {

using Fault = std::optional<std::string>;
using Slots = std::vector<AbstractSlot>;

// Nested subroutines multiply contexts, so a short method could otherwise take exponential time and memory.
constexpr size_t kMaxContextsPerBlock = 1024;
constexpr size_t kMaxStoredSlots = size_t{1} << 25;

bool sameTypes(const Slots& left, const Slots& right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](AbstractSlot a, AbstractSlot b) { return a.type == b.type; });
}

bool sameReturnAddresses(const Slots& left, const Slots& right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](AbstractSlot a, AbstractSlot b) { return a.returnBci == b.returnBci; });
}

bool sameContext(const AbstractFrame& left, const AbstractFrame& right) {
  return sameReturnAddresses(left.stack, right.stack) && sameReturnAddresses(left.locals, right.locals);
}

// Makes Unusable each slot whose type `other` disagrees with. Tells whether any changed.
bool keepCommonTypes(Slots& slots, const Slots& other) {
  bool changed = false;
  for (size_t i = 0; i < slots.size(); i++) {
    if (slots[i].type == other[i].type || slots[i].type == SlotType::Unusable) continue;
    slots[i] = {};
    changed = true;
  }
  return changed;
}

bool holdsReturnAddresses(const uint64_t* values, const Slots& slots) {
  for (size_t i = 0; values != nullptr && i < slots.size(); i++) {
    if (slots[i].type == SlotType::ReturnAddress && values[i] != slots[i].returnBci) return false;
  }
  return true;
}

std::vector<SlotType> typesOf(const Slots& slots) {
  std::vector<SlotType> types(slots.size());
  std::transform(slots.begin(), slots.end(), types.begin(), [](AbstractSlot slot) { return slot.type; });
  return types;
}

}  // namespace

class TypeFlowSolver {
 public:
  explicit TypeFlowSolver(TypeFlow& result)
      : pool_(result.classFile_->pool), method_(*result.method_), flow_(method_.code), blocks_(result.blocks_) {
    blocks_.reserve(flow_.blocks().size());
    for (const BasicBlock& block : flow_.blocks()) blocks_.push_back({block.startBci, {}});
    if (flow_.hasSubroutines()) liveness_.emplace(method_.code, flow_);
  }

  Fault solve() {
    Fault fault = flowInto(0, AbstractFrame::onEntry(method_));
    while (!fault && !pending_.empty()) {
      auto [block, context] = pending_.extract(pending_.begin()).value();
      fault = runBlock(flow_.blocks()[block], blocks_[block].entryStates[context]);
    }
    return fault;
  }

 private:
  // Takes its own copy of the frame.
  Fault runBlock(const BasicBlock& block, AbstractFrame frame) {
    bool localsChanged = true;
    for (uint32_t bci = block.startBci;;) {
      if (localsChanged) {
        if (Fault fault = flowIntoHandlers(block, frame)) return fault;
      }
      Bytecode instruction = decodeBytecode(method_.code.bytecode, bci);
      uint32_t returnBci = instruction.opcode == Opcode::ret ? frame.locals[instruction.operand].returnBci : 0;
      if (Fault fault = frame.execute(pool_, method_, instruction)) {
        auto written = static_cast<Opcode>(method_.code.bytecode[bci]);
        return std::string(opcodeInfo(written).name) + " at bci " + std::to_string(bci) + " " + *fault;
      }
      if (bci == block.lastBci) return leaveBlock(block, opcodeInfo(instruction.opcode).flow, returnBci, frame);
      localsChanged = localAccessOf(instruction.opcode).writes;
      bci = instruction.nextBci;
    }
  }

  Fault leaveBlock(const BasicBlock& block, Flow flow, uint32_t returnBci, const AbstractFrame& frame) {
    size_t end = method_.code.bytecode.size();
    bool fallsThrough = flow == Flow::Next || flow == Flow::Branch;
    if ((fallsThrough && block.endBci == end) || returnBci == end) {
      return "execution falls off the end of the code after bci " + std::to_string(block.lastBci);
    }
    if (flow == Flow::SubroutineReturn) return flowInto(flow_.blockIndexAt(returnBci), frame);
    for (uint32_t successor : block.successors) {
      if (Fault fault = flowInto(successor, frame)) return fault;
    }
    return {};
  }

  Fault flowIntoHandlers(const BasicBlock& block, const AbstractFrame& frame) {
    if (block.handlers.empty()) return {};
    if (method_.code.maxStack == 0) return "an exception handler overflows the operand stack";
    AbstractFrame catching{frame.locals, {{SlotType::Reference}}};
    for (uint32_t handler : block.handlers) {
      if (Fault fault = flowInto(handler, catching)) return fault;
    }
    return {};
  }

  Fault flowInto(uint32_t block, const AbstractFrame& frame) {
    if (!liveness_) return merge(block, frame);
    // A subroutine that was left by a jump or an exception leaves its return address behind. Forgetting it lets the
    // contexts join again.
    AbstractFrame tidied = frame;
    LiveLocals live = liveness_->liveLocalsAt(blocks_[block].startBci);
    for (uint32_t local = 0; local < live.size(); local++) {
      if (tidied.locals[local].type == SlotType::ReturnAddress && !live[local]) tidied.locals[local] = {};
    }
    return merge(block, tidied);
  }

  Fault merge(uint32_t block, const AbstractFrame& frame) {
    std::vector<AbstractFrame>& states = blocks_[block].entryStates;
    auto where = [&] { return "bci " + std::to_string(blocks_[block].startBci); };
    // Even contexts must agree on the stack, so that a frame's depth follows from its bci alone.
    if (!states.empty() && !sameTypes(states[0].stack, frame.stack)) {
      return "paths reach " + where() + " with different operand stacks";
    }
    for (size_t context = 0; context < states.size(); context++) {
      if (liveness_ && !sameContext(states[context], frame)) continue;
      if (keepCommonTypes(states[context].locals, frame.locals)) pending_.emplace(block, context);
      return {};
    }
    if (states.size() == kMaxContextsPerBlock) {
      return "subroutines reach " + where() + " in more than " + std::to_string(kMaxContextsPerBlock) +
             " calling contexts; recompile the class to replace its jsr instructions";
    }
    storedSlots_ += frame.locals.size() + frame.stack.size();
    if (storedSlots_ > kMaxStoredSlots) return "the method has too many locals and branches to analyse; split it";
    pending_.emplace(block, states.size());
    states.push_back(frame);
    return {};
  }

  const ConstantPool& pool_;
  const MethodInfo& method_;
  ControlFlow flow_;
  std::optional<Liveness> liveness_;  // Only for methods with subroutines.
  std::vector<TypeFlow::Block>& blocks_;
  std::set<std::pair<size_t, size_t>> pending_;  // Blocks and contexts. Going in bci order saves most revisits.
  size_t storedSlots_ = 0;
};

std::variant<TypeFlow, std::string> TypeFlow::analyze(const ClassFile& classFile, const MethodInfo& method) {
  FERRY_ASSERT(!method.code.bytecode.empty());
  TypeFlow result(classFile, method);
  if (Fault fault = TypeFlowSolver(result).solve()) return std::move(*fault);
  return result;
}

bool TypeFlow::isSmall(const Code& code) {
  return code.bytecode.size() * (code.maxLocals + code.maxStack) <= kMaxStoredSlots;
}

const TypeFlow::Block& TypeFlow::blockAt(uint32_t bci) const {
  auto startsByThen = [&](const Block& block) { return block.startBci <= bci; };
  return *(std::partition_point(blocks_.begin(), blocks_.end(), startsByThen) - 1);
}

bool TypeFlow::isReachable(uint32_t bci) const { return !blockAt(bci).entryStates.empty(); }

// An int can look like a return address, so more than one context may fit the live frame. Each of those has been
// checked along the very path that the frame will take, so a slot on which they disagree is never read again.
FrameTypes TypeFlow::typesAt(uint32_t bci, const uint64_t* locals, const uint64_t* stack) const {
  const Block& block = blockAt(bci);
  std::optional<AbstractFrame> common;
  for (AbstractFrame frame : block.entryStates) {
    for (uint32_t next = block.startBci; next < bci;) {
      Bytecode instruction = decodeBytecode(method_->code.bytecode, next);
      frame.execute(classFile_->pool, *method_, instruction);
      next = instruction.nextBci;
    }
    bool mustChoose = block.entryStates.size() > 1;
    if (mustChoose && !(holdsReturnAddresses(locals, frame.locals) && holdsReturnAddresses(stack, frame.stack))) {
      continue;
    }
    if (common) {
      keepCommonTypes(common->locals, frame.locals);
    } else {
      common = std::move(frame);
    }
  }
  FERRY_ASSERT(common.has_value());
  return {typesOf(common->locals), typesOf(common->stack)};
}

}  // namespace ferry::vm
