// A collector's view of the heap: plain words at addresses.
#pragma once

#include <cstring>

#include "gc/base/address_range.h"
#include "gc/object/object.h"

namespace ferry::gc {

// memcpy compiles to one move, and may alias whatever type the VM used.
inline Address loadWord(Address slot) {
  Address value;
  std::memcpy(&value, pointerAt<void>(slot), sizeof value);
  return value;
}

inline void storeWord(Address slot, Address value) { std::memcpy(pointerAt<void>(slot), &value, sizeof value); }

inline const Layout& layoutOf(Address object) { return pointerAt<Object>(object)->layout(); }

inline AddressRange elementSlots(Address referenceArray) {
  Address first = referenceArray + kElementsOffset;
  return {first, first + static_cast<size_t>(pointerAt<Object>(referenceArray)->length()) * kReferenceBytes};
}

// Calls `visit(Object*)` with each reference that the object holds strongly, null included, in order.
template <typename Visit>
void forEachReference(const Object* object, Visit visit) {
  const Layout& layout = object->layout();
  for (uint32_t offset : layout.referenceOffsets) visit(*object->at<Object*>(offset));
  if (layout.shape != Shape::ReferenceArray) return;
  for (int32_t index = 0; index < object->length(); index++) visit(object->at<Object*>(kElementsOffset)[index]);
}

}  // namespace ferry::gc
