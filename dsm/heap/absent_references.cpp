#include "dsm/heap/absent_references.h"

#include <algorithm>

namespace ferry::dsm {
namespace {

// The first that has a byte at or after `offset`.
auto firstSlotFrom(auto& slots, size_t offset) {
  return std::ranges::lower_bound(slots, alignDown(offset, gc::kReferenceBytes), {}, &AbsentSlot::offset);
}

}  // namespace

void AbsentReferences::replaceEntry(UnitId piece, std::vector<AbsentSlot> slots) {
  pieces_.erase(piece);
  size_t count = slots.size();
  if (count != 0) pieces_[piece] = {std::move(slots), count};
}

void AbsentReferences::add(UnitId piece, const AbsentSlot& slot) {
  drop(piece, slot.offset);
  Entry& entry = pieces_[piece];
  std::erase_if(entry.slots, [&](const AbsentSlot& filled) { return filled.offset == slot.offset; });
  entry.slots.insert(firstSlotFrom(entry.slots, slot.offset), slot);
  entry.unfilled++;
}

void AbsentReferences::setGuard(UnitId unit, Permission permission, bool strong) {
  if (pieces_.empty()) return objects_.setGuard(unit, permission, strong);
  objects_.forEachPiece(unit, [&](UnitId piece, const Piece& /*bytes*/) {
    auto entry = pieces_.find(piece);
    if (entry == pieces_.end()) return objects_.setGuard(piece, permission, strong);
    entry->second.permission = permission;
    entry->second.strong = strong;
    objects_.setGuard(piece, Permission::None, strong);
  });
}

const Reference* AbsentReferences::findInEntry(UnitId piece, size_t offset) const {
  auto entry = pieces_.find(piece);
  if (entry == pieces_.end()) return nullptr;
  auto slot = firstSlotFrom(entry->second.slots, offset);
  bool isAbsent = slot != entry->second.slots.end() && slot->offset == offset && !slot->reference.isNull();
  return isAbsent ? &slot->reference : nullptr;
}

std::optional<Reference> AbsentReferences::fill(UnitId piece, size_t begin, size_t end) {
  auto entry = pieces_.find(piece);
  if (entry == pieces_.end()) return std::nullopt;
  std::vector<AbsentSlot>& slots = entry->second.slots;
  for (auto slot = firstSlotFrom(slots, begin); slot != slots.end() && slot->offset < end; ++slot) {
    if (slot->reference.isNull()) continue;
    Object* replica = objects_.find(slot->reference.id);
    if (replica == nullptr) return slot->reference;
    storeReference(objects_.piece(piece).object, slot->offset, replica);
    slot->reference = {};
    entry->second.unfilled--;
  }
  reopenIfFilled(entry);
  return std::nullopt;
}

void AbsentReferences::drop(UnitId piece, size_t offset) {
  if (find(piece, offset) == nullptr) return;
  auto entry = pieces_.find(piece);
  firstSlotFrom(entry->second.slots, offset)->reference = {};
  entry->second.unfilled--;
  reopenIfFilled(entry);
}

void AbsentReferences::reopenIfFilled(Entries::iterator entry) {
  if (entry->second.unfilled != 0) return;
  objects_.setGuard(entry->first, entry->second.permission, entry->second.strong);
  pieces_.erase(entry);
}

void AbsentReferences::clearFormerValues() {
  for (const auto& [piece, entry] : pieces_) {
    Object* object = objects_.piece(piece).object;
    for (const AbsentSlot& slot : entry.slots) {
      if (!slot.reference.isNull()) *object->at<Object*>(slot.offset) = nullptr;
    }
  }
}

void AbsentReferences::forgetPiecesThatAreGone() {
  std::erase_if(pieces_, [&](const auto& entry) { return !objects_.holds(entry.first); });
}

void AbsentReferences::addStandIn(Object* standIn, const Reference& reference) {
  standIns_[&gc::ensureSideRecord(standIn)] = reference;
}

const Reference* AbsentReferences::behind(Object* object) const {
  if (standIns_.empty() || object == nullptr) return nullptr;
  auto found = standIns_.find(gc::findSideRecord(object));
  return found != standIns_.end() ? &found->second : nullptr;
}

void AbsentReferences::sweepStandIns(gc::WeakVisitor& visitor) {
  std::erase_if(standIns_, [&](const auto& entry) { return visitor.survivor(entry.first->object) == nullptr; });
}

}  // namespace ferry::dsm
