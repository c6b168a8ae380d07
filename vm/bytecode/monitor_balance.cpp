// Gives each block the monitors that are held at its start. Any two paths that disagree end the proof.
//
// A monitor is known by the locals that surely hold its object. An exit must load the innermost from one of those.
#include "vm/bytecode/monitor_balance.h"

#include <optional>
#include <utility>
#include <vector>

#include "vm/bytecode/bytecode.h"
#include "vm/bytecode/control_flow.h"

namespace ferry::vm {
namespace {

bool usesMonitors(Bytes code) {
  for (uint32_t bci = 0; bci < code.size(); bci = decodeBytecode(code, bci).nextBci) {
    auto opcode = static_cast<Opcode>(code[bci]);
    if (opcode == Opcode::monitorenter || opcode == Opcode::monitorexit) return true;
  }
  return false;
}

// The exit from a monitor that the method has entered cannot fail.
bool mayThrow(Opcode opcode) {
  using enum Opcode;
  auto isIn = [&](Opcode first, Opcode last) { return first <= opcode && opcode <= last; };
  return opcode == ldc || isIn(iaload, saload) || isIn(iastore, sastore) || isIn(idiv, ldiv) || isIn(irem, lrem) ||
         isIn(getstatic, monitorenter) || opcode == multianewarray;
}

// The locals that surely hold one object. Compilers use two at most; to forget a third errs on the safe side.
class Aliases {
 public:
  bool operator==(const Aliases&) const = default;

  bool contains(int32_t local) const { return local == first_ || local == last_; }

  std::vector<uint32_t> locals() const {
    std::vector<uint32_t> known;
    for (int32_t local : {first_, last_}) {
      if (local != kNone) known.push_back(local);
    }
    return known;
  }

  void add(int32_t local) {
    if (first_ == kNone) first_ = local;
    last_ = local;
  }

  void remove(int32_t local) {
    if (first_ == local) first_ = kNone;
    if (last_ == local) last_ = kNone;
  }

  void keepThoseIn(const Aliases& other) {
    if (!other.contains(first_)) first_ = kNone;
    if (!other.contains(last_)) last_ = kNone;
  }

 private:
  static constexpr int32_t kNone = -1;

  int32_t first_ = kNone;
  int32_t last_ = kNone;
};

// The monitors that are held, from the outermost on.
using Held = std::vector<Aliases>;

// The top of the operand stack, as far down as it is known.
class Operands {
 public:
  struct Operand {
    Aliases aliases;
    bool isInnermostMonitor = false;
  };

  Operand top() const { return stack_.empty() ? Operand() : stack_.back(); }

  // A store also changes what is known of the monitors.
  void follow(const Bytecode& instruction, Held& held) {
    int32_t local = instruction.operand;
    bool wasCopied = std::exchange(isCopied_, instruction.opcode == Opcode::dup);
    if (instruction.opcode == Opcode::aload) {
      stack_.push_back({{}, !held.empty() && held.back().contains(local)});
      stack_.back().aliases.add(local);
    } else if (instruction.opcode == Opcode::dup) {
      Operand copy = top();
      stack_.assign(2, copy);
    } else if (instruction.opcode == Opcode::aconst_null) {
      stack_.emplace_back();  // Clojure clears a local between its last load and the exit.
    } else if (instruction.opcode == Opcode::astore) {
      if (!stack_.empty()) stack_.pop_back();
      for (Aliases& monitor : held) monitor.remove(local);
      for (Operand& operand : stack_) operand.aliases.remove(local);
      if (wasCopied) stack_.back().aliases.add(local);
    } else {
      stack_.clear();
    }
    if (stack_.size() > kDeepest) stack_.erase(stack_.begin());
  }

 private:
  static constexpr size_t kDeepest = 2;

  std::vector<Operand> stack_;
  bool isCopied_ = false;
};

class Balance {
 public:
  Balance(const ConstantPool& pool, const Code& code)
      : code_(code.bytecode), flow_(code), notes_(flow_.blocks().size()) {
    for (const ExceptionHandler& handler : code.handlers) {
      bool catchesAll = handler.catchType == 0 || pool.text(handler.catchType) == "java/lang/Throwable";
      uint32_t target = flow_.blockIndexAt(handler.handlerBci);
      uint32_t last = flow_.blockIndexAt(handler.endBci - 1);
      for (uint32_t block = flow_.blockIndexAt(handler.startBci); block <= last; block++) {
        if (!notes_[block].isAllCaught) notes_[block].handlers.push_back(target);
        notes_[block].isAllCaught |= catchesAll;
      }
    }
  }

  // The monitors at this instruction are noted while holds() runs.
  void watch(uint32_t bci) { watchedBci_ = bci; }
  const Held& heldAtWatch() const { return heldAtWatch_; }

  bool holds() {
    if (flow_.hasSubroutines()) return false;
    reach({0}, {});
    while (!pending_.empty()) {
      uint32_t block = pending_.back();
      pending_.pop_back();
      if (!walk(flow_.blocks()[block], notes_[block])) return false;
    }
    return true;
  }

 private:
  // Bounds the time that a hostile class file can take.
  static constexpr size_t kDeepestNesting = 32;

  struct Notes {
    std::optional<Held> held;
    std::vector<uint32_t> handlers;  // Up to the first that catches everything.
    bool isAllCaught = false;
  };

  // A block is walked again whenever less is known at its start.
  bool reach(const std::vector<uint32_t>& blocks, const Held& held) {
    for (uint32_t block : blocks) {
      Held merged = notes_[block].held.value_or(held);
      if (merged.size() != held.size()) return false;
      for (size_t depth = 0; depth < held.size(); depth++) merged[depth].keepThoseIn(held[depth]);
      if (notes_[block].held != merged) pending_.push_back(block);
      notes_[block].held = std::move(merged);
    }
    return true;
  }

  bool walk(const BasicBlock& block, const Notes& notes) {
    Held held = notes.held.value_or(Held());
    std::optional<Held> heldAtThrow;
    Operands operands;
    for (uint32_t bci = block.startBci; bci < block.endBci;) {
      Bytecode instruction = decodeBytecode(code_, bci);
      Opcode opcode = instruction.opcode;
      if (bci == watchedBci_) heldAtWatch_ = held;
      if (mayThrow(opcode) && heldAtThrow != held) {
        if ((!held.empty() && !notes.isAllCaught) || !reach(notes.handlers, held)) return false;
        heldAtThrow = held;
      }
      if (opcode == Opcode::monitorenter) {
        if (held.size() == kDeepestNesting) return false;
        held.push_back(operands.top().aliases);
      } else if (opcode == Opcode::monitorexit) {
        if (!operands.top().isInnermostMonitor) return false;
        held.pop_back();
      } else if (opcodeInfo(opcode).flow == Flow::Return && !held.empty()) {
        return false;
      }
      operands.follow(instruction, held);
      bci = instruction.nextBci;
    }
    return reach(block.successors, held);
  }

  Bytes code_;
  ControlFlow flow_;
  std::vector<Notes> notes_;
  std::vector<uint32_t> pending_;
  std::optional<uint32_t> watchedBci_;
  Held heldAtWatch_;
};

}  // namespace

bool balancesMonitors(const ConstantPool& pool, const Code& code) {
  return !usesMonitors(code.bytecode) || Balance(pool, code).holds();
}

std::vector<std::vector<uint32_t>> localsOfHeldMonitors(const ConstantPool& pool, const Code& code, uint32_t bci) {
  Balance balance(pool, code);
  balance.watch(bci);
  if (!balance.holds()) return {};
  std::vector<std::vector<uint32_t>> monitors;
  for (const Aliases& monitor : balance.heldAtWatch()) monitors.push_back(monitor.locals());
  return monitors;
}

}  // namespace ferry::vm
