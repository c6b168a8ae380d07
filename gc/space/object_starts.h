// Finds the objects on a card of a densely packed space.
//
// Invariant: a card's byte is zero if no object starts on it, and otherwise locates the last one that does.
// Objects are placed in ascending order, so keeping this up takes one store for each and no branch.
#pragma once

#include "gc/object/object.h"
#include "gc/space/card_table.h"

namespace ferry::gc {

class ObjectStarts : public CardBytes {
 public:
  using CardBytes::CardBytes;

  static void record(Address bias, Address object) {
    *cardAt(bias, object) = static_cast<uint8_t>(object % kCardBytes / kObjectAlignment + 1);
  }

  // `range` lies in the used part of a space whose first object is at `bottom`.
  template <typename Visit>
  void forEachObjectOverlapping(Address bottom, AddressRange range, Visit visit) const {
    for (Address object = lastStartBeforeCard(bottom, range.begin); object < range.end;) {
      Address end = object + pointerAt<Object>(object)->sizeBytes();
      if (end > range.begin) visit(object);
      object = end;
    }
  }

 private:
  // Looks at 65 cards at most, since a longer object would be in the large-object space.
  Address lastStartBeforeCard(Address bottom, Address address) const {
    for (const uint8_t* card = at(address); card != at(bottom);) {
      if (*--card != 0) return startOf(card) + (*card - 1) * kObjectAlignment;
    }
    return bottom;
  }
};

}  // namespace ferry::gc
