// Quick code's register allocator, which works in the same single pass as the code generator. A value's home is a slot
// of the frame, and registers are a cache of the slots that is written back as late as may be.
//
// Invariant: at the end of a block, and wherever compiled code may be left, each value that is still needed is in its
// slot. Nothing here changes the flags, rax, rcx or rdx, unless it is asked to move a value there.
#pragma once

#include <xbyak/xbyak.h>

#include "jit/quick/live_ranges.h"

namespace ferry::jit::quick {

constexpr int kFirstFloatRegister = 16;

struct Place {
  enum class Kind : uint8_t { Register, Frame, Outgoing, Constant };

  Kind kind;
  int32_t number = 0;  // A register's, or the offset from rbp or rsp.
  Node* constant = nullptr;

  static Place of(const Xbyak::Reg& reg) {
    return {Kind::Register, reg.getIdx() + (reg.isXMM() ? kFirstFloatRegister : 0)};
  }
  bool operator==(const Place&) const = default;
};

struct Move {
  Place to;
  Place from;
};

class ValuePlaces {
 public:
  ValuePlaces(Graph& graph, Xbyak::CodeGenerator& code);

  void beginBlock(const Block* block);
  void beginNode();
  // Before the block's last jumps.
  void leaveBlock(const Block* block);
  void endBlock(const Block* block);

  // A register that keeps the input until the next node.
  Xbyak::Reg64 use(Node* input) { return Xbyak::Reg64(load(input)); }
  Xbyak::Xmm useFloat(Node* input) { return Xbyak::Xmm(load(input) - kFirstFloatRegister); }
  // A register for the node's value, which is none of those in use.
  Xbyak::Reg64 define(Node* node) { return Xbyak::Reg64(assign(node, take(node->type))); }
  Xbyak::Xmm defineFloat(Node* node) { return Xbyak::Xmm(assign(node, take(node->type)) - kFirstFloatRegister); }
  // The same, holding the input to begin with. It is the input's own register if that is not needed any more.
  Xbyak::Reg64 defineAs(Node* node, Node* input) { return Xbyak::Reg64(copy(node, input)); }
  Xbyak::Xmm defineFloatAs(Node* node, Node* input) { return Xbyak::Xmm(copy(node, input) - kFirstFloatRegister); }
  // The value has been left there. Takes no register from any other.
  void defineAt(Node* node, Place place);

  Place placeOf(Node* input);
  // All at once. Uses r10.
  void move(std::vector<Move> moves);

  // Each writes back some registers: those of the node's state, also those needed later, and all.
  void storeState(Node* node);
  void storeForCall(Node* node);
  void storeAll();
  void forgetRegisters(bool keepsCalleeSaved);
  // What fills the registers again after a call that was preceded by storeAll().
  std::vector<Move> reloads() const;

  vm::MachineLocation locate(const Node* value) const;
  // The references of the node's state, and unless the frame `ends` there, those needed later.
  std::vector<vm::RootPair> roots(Node* node, bool ends);
  int32_t slotBytes() const { return slotBytes_; }

 private:
  using Holders = std::array<Node*, 32>;

  int find(const Node* value) const;
  int take(Type type);
  int load(Node* input);
  int copy(Node* node, Node* input);
  int assign(Node* node, int reg);
  void store(int reg);
  Place slotOf(const Node* value);
  void freeSlot(const Node* value);
  void move(Place to, Place from);

  Xbyak::CodeGenerator& code_;
  LiveRanges ranges_;
  const Block* block_ = nullptr;
  Holders holders_{};
  uint32_t unstored_ = 0;  // A bit for each register.
  uint32_t inUse_ = 0;
  std::array<uint32_t, 32> lastUsed_{};
  uint32_t clock_ = 0;
  std::vector<Holders> holdersOnExit_;  // By block order.

  std::vector<Node*> references_;  // Of this block so far; some may be dead.
  std::vector<int32_t> slots_;     // By node id; zero for none.
  std::vector<int32_t> freeSlots_;
  std::vector<std::vector<const Node*>> slotsEndingIn_;  // By block order.
  int32_t slotBytes_ = 0;
};

}  // namespace ferry::jit::quick
