#include "jit/quick/value_places.h"

#include <bit>

#include "jit/runtime/symbol_address.h"

namespace ferry::jit::quick {
namespace {

using namespace Xbyak::util;  // NOLINT(google-build-using-namespace): the registers' names.
using Kind = Place::Kind;
using Xbyak::Operand;

constexpr uint32_t kCalleeSaved =
    1U << Operand::RBX | 1U << Operand::R12 | 1U << Operand::R13 | 1U << Operand::R14 | 1U << Operand::R15;
constexpr uint32_t kIntegerRegisters =
    kCalleeSaved | 1U << Operand::RSI | 1U << Operand::RDI | 1U << Operand::R8 | 1U << Operand::R9 | 1U << Operand::R11;
constexpr uint32_t kFloatRegisters = 0x7fffU << kFirstFloatRegister;  // xmm15 is for moves.

bool isFloatRegister(Place place) { return place.kind == Kind::Register && place.number >= kFirstFloatRegister; }
bool isIntegerRegister(Place place) { return place.kind == Kind::Register && place.number < kFirstFloatRegister; }
Place inRegister(int number) { return {Kind::Register, number}; }

}  // namespace

ValuePlaces::ValuePlaces(Graph& graph, Xbyak::CodeGenerator& code)
    : code_(code),
      ranges_(graph),
      holdersOnExit_(graph.blocks.size()),
      slots_(graph.nodeCount()),
      slotsEndingIn_(graph.blocks.size()) {}

// A register is known where all the ways into the block agree on it.
void ValuePlaces::beginBlock(const Block* block) {
  block_ = block;
  ranges_.beginBlock(block);
  holders_ = block->predecessors.empty() ? Holders{} : holdersOnExit_[block->predecessors[0]->order];
  for (const Block* from : block->predecessors) {
    for (size_t reg = 0; reg < holders_.size(); reg++) {
      if (from->order >= block->order || holdersOnExit_[from->order][reg] != holders_[reg]) holders_[reg] = nullptr;
    }
  }
  unstored_ = 0;
  references_.clear();
  for (const std::vector<Node*>* values : {&ranges_.liveOnEntry(block), &block->phis}) {
    std::ranges::copy_if(*values, std::back_inserter(references_),
                         [](Node* value) { return value->type == Type::Reference; });
  }
}

void ValuePlaces::beginNode() {
  ranges_.nextNode();
  inUse_ = 0;
  for (size_t reg = 0; reg < holders_.size(); reg++) {
    if (holders_[reg] == nullptr || holders_[reg]->isAnyConstant() || ranges_.isNeeded(holders_[reg])) continue;
    holders_[reg] = nullptr;
    unstored_ &= ~(1U << reg);
  }
}

void ValuePlaces::leaveBlock(const Block* block) {
  storeForCall(block->terminator);
  if (block->successors.size() != 1) return;
  const Block* merge = block->successors[0];
  size_t edge = std::ranges::find(merge->predecessors, block) - merge->predecessors.begin();
  std::vector<Move> moves;
  moves.reserve(merge->phis.size());
  for (Node* phi : merge->phis) moves.push_back({slotOf(phi), placeOf(phi->inputs[edge])});
  move(std::move(moves));
}

void ValuePlaces::endBlock(const Block* block) {
  holdersOnExit_[block->order] = holders_;
  for (const Node* value : slotsEndingIn_[block->order]) freeSlot(value);
}

int ValuePlaces::find(const Node* value) const {
  const auto* found = std::ranges::find(holders_, value);
  return found != holders_.end() ? static_cast<int>(found - holders_.begin()) : -1;
}

// A free register, or else the one that was used longest ago.
int ValuePlaces::take(Type type) {
  uint32_t choices = (type == Type::Float || type == Type::Double ? kFloatRegisters : kIntegerRegisters) & ~inUse_;
  int best = std::countr_zero(choices);
  for (; choices != 0 && holders_[best] != nullptr; choices &= choices - 1) {
    int reg = std::countr_zero(choices);
    if (holders_[reg] == nullptr || lastUsed_[reg] < lastUsed_[best]) best = reg;
  }
  store(best);
  holders_[best] = nullptr;
  return best;
}

int ValuePlaces::load(Node* input) {
  Node* value = withoutPi(input);
  int reg = find(value);
  if (reg < 0) {
    reg = take(value->type);
    move(inRegister(reg), placeOf(value));
    holders_[reg] = value;
  }
  inUse_ |= 1U << reg;
  lastUsed_[reg] = ++clock_;
  return reg;
}

int ValuePlaces::copy(Node* node, Node* input) {
  Node* value = withoutPi(input);
  int reg = find(value);
  if (reg >= 0 && !value->isAnyConstant() && !ranges_.isNeededLater(value)) return assign(node, reg);
  if (reg >= 0) load(value);
  reg = take(node->type);
  move(inRegister(reg), placeOf(value));
  return assign(node, reg);
}

int ValuePlaces::assign(Node* node, int reg) {
  holders_[reg] = node;
  unstored_ |= 1U << reg;
  inUse_ |= 1U << reg;
  lastUsed_[reg] = ++clock_;
  if (node->type == Type::Reference) references_.push_back(node);
  return reg;
}

void ValuePlaces::defineAt(Node* node, Place place) {
  if (place.kind == Kind::Register && ((kIntegerRegisters | kFloatRegisters) >> place.number & 1) != 0) {
    assign(node, place.number);
    return;
  }
  move(slotOf(node), place);
  if (node->type == Type::Reference) references_.push_back(node);
}

Place ValuePlaces::placeOf(Node* input) {
  Node* value = withoutPi(input);
  if (int reg = find(value); reg >= 0) return inRegister(reg);
  if (value->isAnyConstant()) return {Kind::Constant, 0, value};
  FERRY_ASSERT(slots_[value->id] != 0);
  return {Kind::Frame, slots_[value->id]};
}

Place ValuePlaces::slotOf(const Node* value) {
  int32_t& slot = slots_[value->id];
  if (slot != 0) return {Kind::Frame, slot};
  if (freeSlots_.empty()) {
    // A long block must not wait for its end to reuse slots.
    std::erase_if(slotsEndingIn_[block_->order], [&](const Node* other) {
      bool isDone = other->op != Op::Phi && !ranges_.isNeeded(other);
      if (isDone) freeSlot(other);
      return isDone;
    });
  }
  if (freeSlots_.empty()) freeSlots_.push_back(-(slotBytes_ += sizeof(vm::Slot)));
  slot = freeSlots_.back();
  freeSlots_.pop_back();
  slotsEndingIn_[ranges_.lastBlock(value)].push_back(value);
  return {Kind::Frame, slot};
}

void ValuePlaces::freeSlot(const Node* value) { freeSlots_.push_back(std::exchange(slots_[value->id], 0)); }

void ValuePlaces::store(int reg) {
  if ((unstored_ >> reg & 1) == 0) return;
  unstored_ &= ~(1U << reg);
  move(slotOf(holders_[reg]), inRegister(reg));
}

void ValuePlaces::storeState(Node* node) {
  node->forEachStateValue([&](Node* value) {
    if (int reg = unstored_ != 0 ? find(value) : -1; reg >= 0) store(reg);
  });
}

void ValuePlaces::storeForCall(Node* node) {
  storeState(node);
  for (uint32_t left = unstored_; left != 0; left &= left - 1) {
    if (int reg = std::countr_zero(left); ranges_.isNeededLater(holders_[reg])) store(reg);
  }
}

void ValuePlaces::storeAll() {
  while (unstored_ != 0) store(std::countr_zero(unstored_));
}

void ValuePlaces::forgetRegisters(bool keepsCalleeSaved) {
  uint32_t kept = keepsCalleeSaved ? kCalleeSaved : 0;
  for (size_t reg = 0; reg < holders_.size(); reg++) {
    if ((kept >> reg & 1) == 0) holders_[reg] = nullptr;
  }
  unstored_ &= kept;
  inUse_ = 0;
}

std::vector<Move> ValuePlaces::reloads() const {
  std::vector<Move> moves;
  for (int reg = 0; reg < std::ssize(holders_); reg++) {
    Node* value = holders_[reg];
    if (value == nullptr) continue;
    moves.push_back({inRegister(reg),
                     value->isAnyConstant() ? Place{Kind::Constant, 0, value} : Place{Kind::Frame, slots_[value->id]}});
  }
  return moves;
}

vm::MachineLocation ValuePlaces::locate(const Node* value) const {
  FERRY_ASSERT(slots_[value->id] != 0);
  uint8_t bytes = value->type == Type::Int || value->type == Type::Float ? 4 : 8;
  return {vm::MachineLocation::Base::FramePointer, bytes, slots_[value->id]};
}

std::vector<vm::RootPair> ValuePlaces::roots(Node* node, bool ends) {
  std::vector<vm::RootPair> pairs;
  auto add = [&](const Node* value) {
    if (value->type != Type::Reference || value->isAnyConstant()) return;
    vm::MachineLocation slot = locate(value);
    if (std::ranges::find(pairs, slot, &vm::RootPair::base) == pairs.end()) pairs.push_back({slot, slot});
  };
  node->forEachStateValue(add);
  if (ends) return pairs;
  std::erase_if(references_, [&](const Node* value) { return !ranges_.isNeededLater(value); });
  std::ranges::for_each(references_, add);
  return pairs;
}

void ValuePlaces::move(std::vector<Move> moves) {
  std::erase_if(moves, [](const Move& one) { return one.to == one.from; });
  while (!moves.empty()) {
    auto ready = std::ranges::find_if(
        moves, [&](const Move& one) { return std::ranges::find(moves, one.to, &Move::from) == moves.end(); });
    if (ready != moves.end()) {
      move(ready->to, ready->from);
      moves.erase(ready);
      continue;
    }
    // Only cycles are left.
    Place saved = moves[0].from;
    move(Place::of(xmm15), saved);
    for (Move& one : moves) {
      if (one.from == saved) one.from = Place::of(xmm15);
    }
  }
}

// Always 64 bits. The upper half of an int or a float means nothing.
void ValuePlaces::move(Place to, Place from) {
  auto memory = [](Place place) { return qword[(place.kind == Kind::Frame ? rbp : rsp) + place.number]; };
  auto vector = [](Place place) { return Xbyak::Xmm(place.number - kFirstFloatRegister); };
  if (isIntegerRegister(to)) {
    Xbyak::Reg64 target(to.number);
    if (from.kind == Kind::Constant) {
      int64_t bits = bitsOf(*from.constant);
      code_.mov(target, from.constant->type == Type::Int ? static_cast<uint32_t>(bits) : static_cast<uint64_t>(bits));
      if (from.constant->op == Op::ObjectConstant) code_.mov(target, qword[target]);
    } else if (isFloatRegister(from)) {
      code_.movq(target, vector(from));
    } else if (isIntegerRegister(from)) {
      code_.mov(target, Xbyak::Reg64(from.number));
    } else {
      code_.mov(target, memory(from));
    }
  } else if (isIntegerRegister(from)) {
    if (isFloatRegister(to)) {
      code_.movq(vector(to), Xbyak::Reg64(from.number));
    } else {
      code_.mov(memory(to), Xbyak::Reg64(from.number));
    }
  } else if (isFloatRegister(from)) {
    if (isFloatRegister(to)) {
      code_.movaps(vector(to), vector(from));
    } else {
      code_.movq(memory(to), vector(from));
    }
  } else if (isFloatRegister(to) && from.kind != Kind::Constant) {
    code_.movq(vector(to), memory(from));
  } else {
    move(Place::of(r10), from);
    move(to, Place::of(r10));
  }
}

}  // namespace ferry::jit::quick
