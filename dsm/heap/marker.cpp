#include "dsm/heap/marker.h"

#include "gc/plan/slots.h"
#include "vm/runtime/class_unloading.h"
#include "vm/runtime/collection.h"
#include "vm/runtime/known.h"

namespace ferry::dsm {
namespace {

bool clearsWhenUnreachable(const Object* object) {
  return object->layout().strength == gc::Strength::Weak || object->layout().strength == gc::Strength::Phantom;
}

}  // namespace

Marker::Marker(Node& node, const SharedObjects& objects, const vm::WorldStop& stop)
    : node_(node), objects_(objects), loaders_(stop, vm::UnloadingDelay::isAnyHeld()) {
  vm::visitRootsOutsideLoaders(stop, *this);
  for (Object* token : loaders_.unreachedTokens()) {
    if (gc::isShared(token)) weaklyHeld_.push_back(idOf(token));
  }
}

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

// A referent that no node marks loses its id, and the local collection that follows then clears the reference. A
// finalizer would revive an object whose contents are gone, so a shared object is never finalized.
void Marker::scanReferent(Object* reference) {
  Object* referent = *reference->at<Object*>(vm::known::referenceReferent);
  if (referent == nullptr) return;
  const Record* record = gc::isShared(reference) ? node_.recordOf(idOf(reference)) : nullptr;
  bool mayBeCleared = clearsWhenUnreachable(reference) && (record == nullptr || record->isOwned());
  if (!mayBeCleared) return reach(referent);
  if (gc::isShared(referent) && !isMarked(referent)) weaklyHeld_.push_back(idOf(referent));
}

void Marker::scan(Object* object) {
  loaders_.noteReached(object);
  if (!gc::isShared(object)) {
    gc::forEachReference(object, [&](Object* target) { reach(target); });
  } else {
    // Only the owner may clear a Reference, so every other node fetches it anew.
    if (clearsWhenUnreachable(object)) node_.discardCopy(idOf(object));
    scanUnits(object);
  }
  if (object->layout().strength != gc::Strength::Strong) scanReferent(object);
}

void Marker::scanUnits(Object* object) {
  size_t referent = object->layout().strength != gc::Strength::Strong ? size_t{vm::known::referenceReferent} : 0;
  for (size_t chunk = 0, chunks = objects_.unitCount(object); chunk < chunks; chunk++) {
    UnitId id = reached_.emplace_back(idOf(object).chunk(chunk));
    if (object->layout().shape == gc::Shape::PrimitiveArray) continue;
    bool hasContents = node_.hasContents(id);
    for (size_t offset : objects_.unit(id).referenceOffsets()) {
      Object*& slot = *object->at<Object*>(offset);
      // What an outdated copy refers to may be about to go.
      if (!hasContents) slot = nullptr;
      if (offset != referent) reach(slot);
    }
  }
}

std::vector<UnitId> Marker::drain() {
  do {
    while (!unscanned_.empty()) {
      Object* object = unscanned_.back();
      unscanned_.pop_back();
      scan(object);
    }
  } while (loaders_.visitNewRoots(*this));
  return std::exchange(reached_, {});
}

}  // namespace ferry::dsm
