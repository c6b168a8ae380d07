#include "dsm/heap/marker.h"

#include "gc/plan/slots.h"
#include "vm/runtime/known.h"

namespace ferry::dsm {

Marker::Region::reference Marker::bitOf(Object* object) {
  return regions_[addressOf(object) / kRegionBytes][addressOf(object) % kRegionBytes / gc::kObjectAlignment];
}

bool Marker::isMarked(Object* object) { return bitOf(object); }

void Marker::reach(Object* object) {
  if (object == nullptr) return;
  Region::reference bit = bitOf(object);
  if (bit) return;
  bit = true;
  unscanned_.push_back(object);
}

// A referent that stays unmarked loses its id, and the local collection that follows then clears the reference. Only
// the exporter knows that an unmarked object is dead everywhere, and only an owner may change a Reference. A finalizer
// would revive an object whose contents are gone, so a shared one is never finalized.
bool Marker::holdsReferentWeakly(Object* reference) const {
  gc::Strength strength = reference->layout().strength;
  Object* referent = *reference->at<Object*>(vm::known::referenceReferent);
  if (referent == nullptr || strength == gc::Strength::Soft || strength == gc::Strength::Final) return false;
  if (!gc::isShared(referent)) return true;
  const Record* record = gc::isShared(reference) ? node_.recordOf(idOf(reference)) : nullptr;
  return idOf(referent).exporter() == self_ && (record == nullptr || record->isOwned());
}

void Marker::scan(Object* object) {
  bool isReference = object->layout().strength != gc::Strength::Strong;
  size_t referent = isReference ? size_t{vm::known::referenceReferent} : 0;
  if (!gc::isShared(object)) {
    gc::forEachReference(object, [&](Object* target) { reach(target); });
    if (isReference && !holdsReferentWeakly(object)) reach(*object->at<Object*>(referent));
    return;
  }
  for (size_t chunk = 0, chunks = objects_.unitCount(object); chunk < chunks; chunk++) {
    UnitId id = reached_.emplace_back(idOf(object).chunk(chunk));
    if (object->layout().shape == gc::Shape::PrimitiveArray) continue;
    bool hasContents = node_.hasContents(id);
    for (size_t offset : objects_.unit(id).referenceOffsets()) {
      Object*& slot = *object->at<Object*>(offset);
      // What an outdated copy refers to may be about to go.
      if (!hasContents) slot = nullptr;
      if (offset != referent || !holdsReferentWeakly(object)) reach(slot);
    }
  }
}

std::vector<UnitId> Marker::drain() {
  while (!unscanned_.empty()) {
    Object* object = unscanned_.back();
    unscanned_.pop_back();
    scan(object);
  }
  return std::exchange(reached_, {});
}

}  // namespace ferry::dsm
