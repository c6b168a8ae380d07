// The part of one object that a unit holds: all of it, or one chunk. A group has a piece for each member.
#pragma once

#include <algorithm>

#include "dsm/protocol/ids.h"
#include "gc/object/side_record.h"
#include "vm/calls/known.h"
#include "vm/heap/barriers.h"
#include "vm/heap/closed_kinds.h"

namespace ferry::dsm {

using vm::Object;

// The bytes [begin, end) of an object, which has none of its header in them.
struct Piece {
  static Piece allOf(Object* object) {
    bool isInstance = object->layout().shape == gc::Shape::Instance;
    return {object, isInstance ? gc::kHeaderBytes : gc::kElementsOffset, object->sizeBytes()};
  }

  size_t bytes() const { return end - begin; }
  // Of an array of primitives.
  std::span<const uint8_t> elements() const { return {object->at<uint8_t>(begin), bytes()}; }
  Object*& slot(size_t offset) const { return *object->at<Object*>(offset); }

  // Visits their offsets in order, with that of a Reference's referent.
  template <typename Visit>
  void forEachReference(Visit visit) const {
    const gc::Layout& layout = object->layout();
    if (layout.shape == gc::Shape::ReferenceArray) {
      for (size_t offset = begin; offset < end; offset += gc::kReferenceBytes) visit(offset);
      return;
    }
    size_t referent = layout.strength != gc::Strength::Strong ? size_t{vm::known::referenceReferent} : SIZE_MAX;
    for (size_t offset : layout.referenceOffsets) {
      if (referent < offset) visit(std::exchange(referent, SIZE_MAX));
      visit(offset);
    }
    if (referent != SIZE_MAX) visit(referent);
  }

  // Calls `visit(offset, bytes)` for the stretches between the references.
  template <typename Visit>
  void forEachPlainStretch(Visit visit) const {
    if (object->layout().shape == gc::Shape::ReferenceArray) return;
    size_t next = begin;
    forEachReference([&](size_t offset) {
      if (offset > next) visit(next, offset - next);
      next = offset + gc::kReferenceBytes;
    });
    if (end > next) visit(next, end - next);
  }

  Object* object = nullptr;
  size_t begin = 0;
  size_t end = 0;
};

// Of a shared object.
inline UnitId idOf(Object* object) { return {gc::globalIdIn(object->status().load())}; }

// The class whose statics the object holds, or else its own.
inline const vm::Class& namedClassOf(const Object* object) {
  const vm::Hub& hub = vm::Hub::of(object);
  return hub.staticsOf != nullptr ? *hub.staticsOf : *hub.type;
}

// Those of an instance, with the inherited ones, or the static ones that it holds.
template <typename Visit>
void forEachField(const Object* instance, Visit visit) {
  bool isStatics = vm::Hub::of(instance).staticsOf != nullptr;
  for (const vm::Class* type = &namedClassOf(instance); type != nullptr; type = isStatics ? nullptr : type->super) {
    for (const vm::Field& field : type->fields) {
      if (field.is(vm::kStatic) == isStatics) visit(field);
    }
  }
}

// Past the guard, and with the card mark.
inline void storeReference(Object* object, size_t offset, Object* value) {
  Object** slot = object->at<Object*>(offset);
  std::atomic_ref(*slot).store(value, std::memory_order_release);
  if (vm::runConfig().barriers.marksCards) vm::markCard(slot);
}

inline void setGuardBits(Object* object, uint32_t bits) {
  uint32_t status = object->status().load();
  while ((status & gc::kGuardBits) != bits &&
         !object->status().compare_exchange_weak(status, (status & ~gc::kGuardBits) | bits)) {
  }
}

}  // namespace ferry::dsm
