#include "dsm/heap/marker.h"

#include "gc/plan/slots.h"
#include "vm/calls/known.h"
#include "vm/heap/collection.h"
#include "vm/loading/class_unloading.h"

namespace ferry::dsm {
namespace {

using vm::known::referenceReferent;

// Null until the Reference is pending or in a queue.
constinit vm::KnownField referenceNext{"java/lang/ref/Reference", "next"};

Object*& referentOf(Object* reference) { return *reference->at<Object*>(referenceReferent); }

}  // namespace

Marker::Marker(Node& node, const SharedObjects& objects, AbsentReferences& absent, const vm::WorldStop& stop,
               Copies copies)
    : node_(node),
      objects_(objects),
      absent_(absent),
      copies_(copies),
      loaders_(stop, vm::UnloadingDelay::isAnyHeld()) {
  absent_.clearFormerValues();
  vm::visitRootsOutsideLoaders(stop, *this);
  for (Object* token : loaders_.unreachedTokens()) {
    if (gc::isShared(token)) watch(idOf(token));
  }
}

// --- Tracing. ---

Marker::Region::reference Marker::bitOf(Object* object) {
  Address number = addressOf(object) / kRegionBytes;
  auto& [recentNumber, region] = recentRegions_[number % recentRegions_.size()];
  if (std::exchange(recentNumber, number) != number) region = &regions_[number];
  return (*region)[addressOf(object) % kRegionBytes / gc::kObjectAlignment];
}

bool Marker::isMarked(Object* object) { return bitOf(object); }

void Marker::reach(Object* object) {
  if (object == nullptr) return;
  Region::reference bit = bitOf(object);
  if (bit) return;
  bit = true;
  unscanned_.push_back(object);
}

void Marker::reach(UnitId unit) {
  if (objects_.holds(unit)) {
    return objects_.forEachPiece(unit, [&](UnitId /*id*/, const Piece& piece) { reach(piece.object); });
  }
  if (markedAbsent_.insert(unit.bits).second) reached_.push_back(unit);
}

void Marker::scan(Object* object) {
  loaders_.noteReached(object);
  if (gc::isShared(object)) {
    scanUnits(object);
  } else if (const Reference* real = absent_.behind(object)) {
    reach(real->id);
  } else {
    gc::forEachReference(object, [&](Object* target) { reach(target); });
  }
  if (object->layout().strength != gc::Strength::Strong) scanReferent(object);
}

void Marker::scanUnits(Object* object) {
  size_t referent = object->layout().strength != gc::Strength::Strong ? size_t{referenceReferent} : 0;
  for (size_t chunk = 0, chunks = objects_.pieceCount(object); chunk < chunks; chunk++) {
    UnitId id = reached_.emplace_back(idOf(object).chunk(chunk));
    if (object->layout().shape == gc::Shape::PrimitiveArray) continue;
    if (copies_ == Copies::GiveUp || isSettledByOwner(object)) node_.discardCopy(id.dataUnit());
    bool hasContents = node_.hasContents(id.dataUnit());
    // What an outdated copy refers to may be about to go.
    if (!hasContents) absent_.replace(id, {});
    Piece piece = chunks == 1 ? Piece::allOf(object) : objects_.piece(id);
    piece.forEachReference([&](size_t offset) {
      if (!hasContents) piece.slot(offset) = nullptr;
      if (offset == referent) return;
      reach(piece.slot(offset));
      if (const Reference* absent = absent_.find(id, offset)) reach(absent->id);
    });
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

// --- References. ---

const Reference* Marker::absentAt(Object* instance, size_t offset) const {
  return gc::isShared(instance) ? absent_.find(idOf(instance), offset) : nullptr;
}

bool Marker::isSettledByOwner(const Object* object) const {
  gc::Strength strength = object->layout().strength;
  return strength != gc::Strength::Strong && (strength != gc::Strength::Soft || node_.clearsSoftReferences());
}

// A copy that could not be given up is about to be read, so it keeps the referent.
void Marker::scanReferent(Object* reference) {
  Object* referent = referentOf(reference);
  const Reference* absent = absentAt(reference, referenceReferent);
  if (referent == nullptr && absent == nullptr) return;
  gc::Strength strength = reference->layout().strength;
  const Record* record = gc::isShared(reference) ? node_.recordOf(idOf(reference)) : nullptr;
  bool isOwned = record != nullptr ? record->isOwned() : true;
  bool isBeingFinalized = strength == gc::Strength::Final && (*reference->at<Object*>(referenceNext) != nullptr ||
                                                              absentAt(reference, referenceNext) != nullptr);
  if (!isSettledByOwner(reference) || !isOwned || isBeingFinalized || hasJudged_) return reachReferent(reference);
  if (isReferentMarked(reference)) return;

  if (absent != nullptr) watch(absent->id);
  if (referent != nullptr && gc::isShared(referent)) watch(idOf(referent));
  switch (strength) {
    case gc::Strength::Final: return final_.push_back(reference);
    case gc::Strength::Phantom: return phantom_.push_back(reference);
    default: return weak_.push_back(reference);
  }
}

void Marker::reachReferent(Object* reference) {
  reach(referentOf(reference));
  if (const Reference* absent = absentAt(reference, referenceReferent)) reach(absent->id);
}

bool Marker::isReferentMarked(Object* reference) {
  const Reference* absent = absentAt(reference, referenceReferent);
  Object* referent = absent != nullptr ? objects_.find(absent->id) : referentOf(reference);
  return referent != nullptr ? isMarked(referent) : markedAbsent_.contains(absent->id.bits);
}

void Marker::clearDead(std::vector<Object*>& references) {
  for (Object* reference : std::exchange(references, {})) {
    if (isReferentMarked(reference)) continue;
    referentOf(reference) = nullptr;
    if (gc::isShared(reference)) absent_.drop(idOf(reference), referenceReferent);
    vm::addPendingReference(reference);
  }
}

void Marker::judge() {
  hasJudged_ = true;
  clearDead(weak_);
  std::erase_if(final_, [&](Object* reference) { return isReferentMarked(reference); });
  for (Object* reference : final_) {
    storeReference(reference, referenceNext, reference);
    vm::addPendingReference(reference);
    reachReferent(reference);
  }
}

}  // namespace ferry::dsm
