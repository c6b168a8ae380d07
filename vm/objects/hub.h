// What an object's header points at: all that type checks and dispatch need, each in constant time.
//
// A shallow superclass is found in the display, at its depth. Interfaces and deep superclasses are found in a
// collision-free hash table (Ducournau, "Perfect hashing as an almost perfect subtype test"), whose entries also
// say where an interface's methods lie in the vtable.
#pragma once

#include <array>

#include "gc/object/object.h"

namespace ferry::vm {

class Class;
class Method;

constexpr uint32_t kDisplaySize = 8;

struct SecondaryEntry {
  uint32_t classWord = 0;
  uint32_t vtableStart = 0;
};

struct Hub : gc::Layout {
  Class* type = nullptr;
  Class* staticsOf = nullptr;  // Set if the one object with this hub holds a class's static fields.
  uint32_t depth = 0;          // Where subtypes show this type in their display; kDisplaySize if they do not.
  std::array<uint32_t, kDisplaySize + 1> display{};  // The last entry matches nothing.
  uint32_t elementClassWord = 0;                     // Arrays of references.
  uint32_t secondaryKey = 0;                         // This type's hash in the tables of its subtypes.
  uint32_t secondaryMask = 0;
  uint32_t vtableLength = 0;
  const SecondaryEntry* secondaries = nullptr;

  static const Hub& of(const gc::Object* object) { return static_cast<const Hub&>(object->layout()); }
  static const Hub& at(uint32_t classWord) { return *pointerAt<Hub>(classWord); }

  uint32_t classWord() const { return static_cast<uint32_t>(addressOf(this)); }
  // The vtable follows the hub.
  Method** vtable() const { return pointerAt<Method*>(addressOf(this + 1)); }

  const SecondaryEntry* findSecondary(const Hub& super) const {
    const SecondaryEntry& entry = secondaries[super.secondaryKey & secondaryMask];
    return entry.classWord == super.classWord() ? &entry : nullptr;
  }

  bool isSubtypeOf(const Hub& super) const {
    if (this == &super || display[super.depth] == super.classWord()) return true;
    if (super.shape == gc::Shape::ReferenceArray) {
      return shape == gc::Shape::ReferenceArray && at(elementClassWord).isSubtypeOf(at(super.elementClassWord));
    }
    return findSecondary(super) != nullptr;
  }
};

}  // namespace ferry::vm
