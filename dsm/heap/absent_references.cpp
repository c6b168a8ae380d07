#include "dsm/heap/absent_references.h"

#include <algorithm>

namespace ferry::dsm {
namespace {

// The first that has a byte at or after `offset`.
auto firstSlotFrom(auto& slots, size_t offset) {
  return std::ranges::lower_bound(slots, alignDown(offset, gc::kReferenceBytes), {}, &AbsentSlot::offset);
}

}  // namespace

void AbsentReferences::replace(UnitId unit, std::vector<AbsentSlot> slots) {
  units_.erase(unit);
  size_t count = slots.size();
  if (count != 0) units_[unit] = {std::move(slots), count};
}

void AbsentReferences::setGuard(UnitId unit, Permission permission, bool strong) {
  if (auto entry = units_.find(unit); entry != units_.end()) {
    entry->second.permission = std::exchange(permission, Permission::None);
    entry->second.strong = strong;
  }
  objects_.setGuard(unit, permission, strong);
}

const Reference* AbsentReferences::find(UnitId unit, size_t offset) const {
  auto entry = units_.find(unit);
  if (entry == units_.end()) return nullptr;
  auto slot = firstSlotFrom(entry->second.slots, offset);
  bool isAbsent = slot != entry->second.slots.end() && slot->offset == offset && !slot->reference.isNull();
  return isAbsent ? &slot->reference : nullptr;
}

std::optional<Reference> AbsentReferences::fill(UnitId unit, size_t begin, size_t end) {
  auto entry = units_.find(unit);
  if (entry == units_.end()) return std::nullopt;
  std::vector<AbsentSlot>& slots = entry->second.slots;
  for (auto slot = firstSlotFrom(slots, begin); slot != slots.end() && slot->offset < end; ++slot) {
    if (slot->reference.isNull()) continue;
    Object* replica = objects_.find(slot->reference.id);
    if (replica == nullptr) return slot->reference;
    storeReference(objects_.unit(unit).object, slot->offset, replica);
    slot->reference = {};
    entry->second.unfilled--;
  }
  reopenIfFilled(entry);
  return std::nullopt;
}

void AbsentReferences::drop(UnitId unit, size_t offset) {
  if (find(unit, offset) == nullptr) return;
  auto entry = units_.find(unit);
  firstSlotFrom(entry->second.slots, offset)->reference = {};
  entry->second.unfilled--;
  reopenIfFilled(entry);
}

void AbsentReferences::reopenIfFilled(Entries::iterator entry) {
  if (entry->second.unfilled != 0) return;
  objects_.setGuard(entry->first, entry->second.permission, entry->second.strong);
  units_.erase(entry);
}

void AbsentReferences::clearFormerValues() {
  for (const auto& [unit, entry] : units_) {
    Object* object = objects_.unit(unit).object;
    for (const AbsentSlot& slot : entry.slots) {
      if (!slot.reference.isNull()) *object->at<Object*>(slot.offset) = nullptr;
    }
  }
}

void AbsentReferences::forgetUnitsThatAreGone() {
  std::erase_if(units_, [&](const auto& entry) { return !objects_.holds(entry.first); });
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
