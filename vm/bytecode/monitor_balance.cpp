// Gives each block the monitors that are held at its start. Any two paths that disagree end the proof.
#include "vm/bytecode/monitor_balance.h"

#include <utility>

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

// Locals that are known to have the object on top of the stack, as bits. Those beyond 64 share them.
class Aliases {
 public:
  void follow(const Bytecode& instruction) {
    uint64_t local = uint64_t{1} << static_cast<uint32_t>(instruction.operand) % 64;
    bool wasCopied = std::exchange(isCopied_, instruction.opcode == Opcode::dup);
    if (instruction.opcode == Opcode::aload) {
      locals_ = local;
    } else if (instruction.opcode == Opcode::astore && wasCopied) {
      locals_ |= local;
    } else if (!isCopied_) {
      locals_ = 0;
    }
  }

  bool differFrom(Aliases other) const { return locals_ != 0 && other.locals_ != 0 && (locals_ & other.locals_) == 0; }

 private:
  uint64_t locals_ = 0;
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

  std::vector<uint32_t> localsHeldAtWatch() const {
    std::vector<uint32_t> locals;
    for (size_t held = heldAtWatch_; held != kNothing; held = entries_[held].outer) {
      if (std::optional<uint32_t> local = entries_[held].exitLocal) locals.push_back(*local);
    }
    return locals;
  }

  bool holds() {
    if (flow_.hasSubroutines()) return false;
    reach({0}, kNothing);
    while (!pending_.empty()) {
      uint32_t block = pending_.back();
      pending_.pop_back();
      if (!walk(flow_.blocks()[block], notes_[block])) return false;
    }
    return true;
  }

 private:
  static constexpr size_t kNothing = 0;

  // A monitorenter. It also stands for all that is held just after it.
  struct Entry {
    size_t outer = kNothing;
    Aliases aliases;
    std::optional<uint32_t> exitLocal = {};
  };

  struct Notes {
    std::optional<size_t> held;
    std::vector<uint32_t> handlers;  // Up to the first that catches everything.
    bool isAllCaught = false;
  };

  bool reach(const std::vector<uint32_t>& blocks, size_t held) {
    for (uint32_t block : blocks) {
      if (!notes_[block].held) pending_.push_back(block);
      if (notes_[block].held.value_or(held) != held) return false;
      notes_[block].held = held;
    }
    return true;
  }

  bool walk(const BasicBlock& block, const Notes& notes) {
    size_t held = notes.held.value_or(kNothing);
    std::optional<size_t> heldAtThrow;
    Aliases aliases;
    std::optional<uint32_t> justLoaded;
    for (uint32_t bci = block.startBci; bci < block.endBci;) {
      Bytecode instruction = decodeBytecode(code_, bci);
      Opcode opcode = instruction.opcode;
      if (bci == watchedBci_) heldAtWatch_ = held;
      if (mayThrow(opcode) && heldAtThrow != held) {
        if ((held != kNothing && !notes.isAllCaught) || !reach(notes.handlers, held)) return false;
        heldAtThrow = held;
      }
      if (opcode == Opcode::monitorenter) {
        entries_.push_back({std::exchange(held, entries_.size()), aliases});
      } else if (opcode == Opcode::monitorexit) {
        if (held == kNothing || aliases.differFrom(entries_[held].aliases)) return false;
        if (justLoaded) entries_[held].exitLocal = justLoaded;
        held = entries_[held].outer;
      } else if (opcodeInfo(opcode).flow == Flow::Return && held != kNothing) {
        return false;
      }
      aliases.follow(instruction);
      justLoaded = opcode == Opcode::aload ? std::optional<uint32_t>(instruction.operand) : std::nullopt;
      bci = instruction.nextBci;
    }
    return reach(block.successors, held);
  }

  Bytes code_;
  ControlFlow flow_;
  std::vector<Notes> notes_;
  std::vector<Entry> entries_{Entry()};
  std::vector<uint32_t> pending_;
  std::optional<uint32_t> watchedBci_;
  size_t heldAtWatch_ = kNothing;
};

}  // namespace

bool balancesMonitors(const ConstantPool& pool, const Code& code) {
  return !usesMonitors(code.bytecode) || Balance(pool, code).holds();
}

std::vector<uint32_t> localsOfHeldMonitors(const ConstantPool& pool, const Code& code, uint32_t bci) {
  Balance balance(pool, code);
  balance.watch(bci);
  return balance.holds() ? balance.localsHeldAtWatch() : std::vector<uint32_t>();
}

}  // namespace ferry::vm
