// References that have arrived, and whose objects have no replica here because the heap had no room for one. They are
// kept as they came, so they can be passed on and marked, and a thread that wants the object tries again.
//
// Invariant: a piece with an absent slot is closed to every access, whatever the protocol permits. The slot keeps its
// former value until the next collection, since a thread may still be reading the former copy (R8).
//
// The caller has the shared heap's lock, or has stopped the world.
#pragma once

#include <map>
#include <unordered_map>

#include "dsm/heap/shared_objects.h"
#include "dsm/heap/wire.h"

namespace ferry::dsm {

struct AbsentSlot {
  size_t offset = 0;
  Reference reference;  // Null once the slot has been filled.
};

class AbsentReferences {
 public:
  explicit AbsentReferences(SharedObjects& objects) : objects_(objects) {}

  // --- In pieces, which are named as SharedObjects names them. ---

  // For new contents, with the slots in order. A call of setGuard follows.
  void replace(UnitId piece, std::vector<AbsentSlot> slots) {
    if (!slots.empty() || !pieces_.empty()) replaceEntry(piece, std::move(slots));
  }
  // For one new reference, in a piece that is closed.
  void add(UnitId piece, const AbsentSlot& slot);
  // For all pieces of the unit.
  void setGuard(UnitId unit, Permission permission, bool strong);
  // Null unless the slot is absent.
  const Reference* find(UnitId piece, size_t offset) const {
    return pieces_.empty() ? nullptr : findInEntry(piece, offset);
  }
  // Fills the absent slots among the bytes [begin, end), up to the first that still has no replica, and returns that.
  std::optional<Reference> fill(UnitId piece, size_t begin, size_t end);
  // For a slot that has been given another value.
  void drop(UnitId piece, size_t offset);
  // While the world is stopped.
  void clearFormerValues();
  void forgetPiecesThatAreGone();

  // --- In parcels, where an empty array stands in for a large one until a thread claims it. ---

  void addStandIn(Object* standIn, const Reference& reference);
  // This needs no lock.
  static bool mayBeStandIn(const Object* object) {
    return object->layout().shape != gc::Shape::Instance && object->length() == 0;
  }
  // Null unless the object is a stand-in.
  const Reference* behind(Object* object) const;
  void sweepStandIns(gc::WeakVisitor& visitor);

 private:
  struct Entry {
    std::vector<AbsentSlot> slots;
    size_t unfilled = 0;
    // What the protocol permits.
    Permission permission = Permission::None;
    bool strong = false;
  };
  using Entries = std::map<UnitId, Entry>;

  void replaceEntry(UnitId piece, std::vector<AbsentSlot> slots);
  const Reference* findInEntry(UnitId piece, size_t offset) const;
  void reopenIfFilled(Entries::iterator entry);

  SharedObjects& objects_;
  Entries pieces_;
  std::unordered_map<gc::SideRecord*, Reference> standIns_;
};

}  // namespace ferry::dsm
