// Each frame of the table is written as a change to the one before it.
#include "vm/verifier/stack_map.h"

#include <algorithm>

#include "vm/bytecode/bytecode.h"

namespace ferry::vm::verifier {
namespace {

// The first byte of a frame. Each value starts a range that ends at the next.
enum Form : uint8_t {
  kSameWithOneOperand = 64,
  kReserved = 128,
  kSameWithOneOperandExtended = 247,
  kChop = 248,
  kSameExtended = 251,
  kAppend = 252,
  kFull = 255,
};

[[noreturn]] void rejectTable(std::string_view fault) {
  throw Rejection{Rejection::Kind::StackMap, fmt::format("the StackMapTable {}", fault)};
}

}  // namespace

class StackMap::Reader {
 public:
  Reader(StackMap& map, TypeSystem& types, const Code& code, Bytes table, Budget& budget)
      : map_(map), slots_(map.slots_), types_(types), code_(code), in_(table), budget_(budget) {}

  void read(const Frame& first) {
    slots_ = first.locals;
    frame_ = {UINT32_MAX, 0, size(), 0, 0, first.thisIsUninitialized};
    for (uint16_t count = in_.u2(); count > 0 && !in_.overran(); count--) readFrame();
    if (in_.overran() || !in_.atEnd()) rejectUnreadable("has the wrong length");
  }

 private:
  uint32_t size() const { return static_cast<uint32_t>(slots_.size()); }

  // The frames so far are judged first, since a class of Java 6 with a misplaced one goes on to inference.
  [[noreturn]] void rejectUnreadable(std::string_view fault) const {
    uint32_t bci = 0;
    for (const Entry& entry : map_.entries_) {
      while (bci < entry.bci) bci = decodeBytecode(code_.bytecode, bci).nextBci;
      if (bci != entry.bci) reject("the StackMapTable has a frame inside an instruction");
    }
    rejectTable(fault);
  }

  // The table can be read, but does not suit the code. A class of Java 6 then goes on to inference.
  [[noreturn]] void rejectMisfit(std::string_view fault) const {
    if (types_.file().majorVersion == classVersionOfJava(6)) reject("the StackMapTable {}", fault);
    rejectTable(fault);
  }

  void readFrame() {
    uint8_t form = in_.u1();
    if (form >= kReserved && form < kSameWithOneOperandExtended) rejectUnreadable("has a frame of an unknown kind");
    frame_.bci += 1 + (form < kReserved ? form % kSameWithOneOperand : in_.u2());
    if (form >= kChop && form != kSameExtended) changeLocals(form);

    frame_.stackStart = size();
    bool hasOneOperand = form >= kSameWithOneOperand && form < kChop;
    readTypes(form == kFull ? in_.u2() : hasOneOperand ? 1 : 0);
    frame_.stackCount = size() - frame_.stackStart;
    if (frame_.stackCount > code_.maxStack) rejectMisfit("has a frame that exceeds max_stack");
    if (in_.overran()) return;
    if (frame_.bci >= code_.bytecode.size()) reject("the StackMapTable has a frame beyond the code");
    map_.entries_.push_back(frame_);
  }

  void changeLocals(uint8_t form) {
    if (form < kSameExtended) {
      for (int count = kSameExtended - form; count > 0; count--) {
        if (frame_.localCount == 0) rejectMisfit("removes more locals than there are");
        frame_.localCount -= map_.localsOf(frame_).back() == Kind::SecondHalf ? 2 : 1;
      }
    } else {
      uint32_t start = size();
      for (uint32_t kept = 0; form != kFull && kept < frame_.localCount; kept++) {
        slots_.push_back(slots_[frame_.localsStart + kept]);
      }
      readTypes(form == kFull ? in_.u2() : form - kSameExtended);
      frame_.localsStart = start;
      frame_.localCount = size() - start;
      if (frame_.localCount > code_.maxLocals) rejectMisfit("has a frame that exceeds max_locals");
    }
    budget_.spend(4 * frame_.localCount);
    frame_.thisIsUninitialized = std::ranges::count(map_.localsOf(frame_), Type(Kind::UninitializedThis)) > 0;
  }

  void readTypes(int count) {
    for (; count > 0 && !in_.overran(); count--) append(slots_, readType());
  }

  Type readType() {
    constexpr Kind kKindsByTag[] = {
        Kind::Top,   Kind::Int,          Kind::Float, Kind::Double, Kind::Long, Kind::Null, Kind::UninitializedThis,
        Kind::Named, Kind::Uninitialized};
    uint8_t tag = in_.u1();
    if (tag >= std::size(kKindsByTag)) rejectUnreadable("has a type of an unknown kind");
    Kind kind = kKindsByTag[tag];
    if (kind == Kind::Named) {
      uint16_t index = in_.u2();
      if (types_.file().pool.tag(index) != ConstantTag::Class) rejectUnreadable("names a constant that is no class");
      return types_.ofClassConstant(index);
    }
    if (kind != Kind::Uninitialized) return kind;
    uint16_t bci = in_.u2();
    if (!isAllocation(bci)) rejectMisfit("has an uninitialised object that no `new` made");
    return {kind, bci};
  }

  bool isAllocation(uint32_t bci) {
    if (allocations_.empty()) {
      for (uint32_t next = 0; next < code_.bytecode.size();) {
        Bytecode instruction = decodeBytecode(code_.bytecode, next);
        if (instruction.opcode == Opcode::new_) allocations_.push_back(next);
        next = instruction.nextBci;
      }
    }
    return std::ranges::binary_search(allocations_, bci);
  }

  StackMap& map_;
  std::vector<Type>& slots_;
  TypeSystem& types_;
  const Code& code_;
  ByteReader in_;
  Budget& budget_;
  Entry frame_{};
  std::vector<uint32_t> allocations_;
};

StackMap::StackMap(TypeSystem& types, const Code& code, const Frame& entry, Budget& budget) {
  Bytes table = code.attributes.find(types.file().pool, "StackMapTable");
  if (table.data() != nullptr) Reader(*this, types, code, table, budget).read(entry);
}

const StackMap::Entry* StackMap::find(uint32_t bci) const {
  auto entry = std::ranges::lower_bound(entries_, bci, {}, &Entry::bci);
  return entry != entries_.end() && entry->bci == bci ? &*entry : nullptr;
}

}  // namespace ferry::vm::verifier
