#include "dsm/heap/diffs.h"

namespace ferry::dsm {
namespace {

bool refersTo(const PackedPiece& packed, size_t offset, const Reference& reference, const AbsentReferences& absent) {
  if (const Reference* missing = absent.find(packed.id, offset)) return missing->id == reference.id;
  Object* target = std::atomic_ref(packed.piece.slot(offset)).load(std::memory_order_acquire);
  return target == nullptr ? reference.isNull() : !reference.isNull() && idOf(target) == reference.id;
}

// Calls `visit(offset, bytes)` for each run of elements that differ. With the size a constant, comparing two is one
// instruction.
template <size_t kElementBytes, typename Visit>
void forEachChangedRun(ByteSpan before, ByteSpan after, Visit visit) {
  auto differsAt = [&](size_t offset) { return std::memcmp(&before[offset], &after[offset], kElementBytes) != 0; };
  for (size_t offset = 0; offset < after.size(); offset += kElementBytes) {
    size_t first = offset;
    while (offset < after.size() && differsAt(offset)) offset += kElementBytes;
    if (offset != first) visit(first, offset - first);
  }
}

class Differ {
 public:
  Differ(SharedObjects& objects, const AbsentReferences& absent) : objects_(objects), absent_(absent) {}

  void compare(const PackedPiece& twin) {
    if (twin.piece.object->layout().shape == gc::Shape::PrimitiveArray) return compareElements(twin);
    compareReferences(twin);
    if (twin.piece.object->layout().shape == gc::Shape::Instance) compareFields(twin);
  }

  Diff finish(UnitId unit) const {
    return {unit, changes_.bytes.empty() ? Bytes() : payload_.finish(changes_.bytes), changesReferences_};
  }

 private:
  void add(const PackedPiece& twin, size_t offset, size_t bytes) {
    changes_.number(twin.id.memberIndex());
    changes_.number(offset);
    changes_.block({twin.piece.object->at<uint8_t>(offset), bytes});
  }

  void compareElements(const PackedPiece& twin) {
    ByteSpan before = twin.plainBytes;
    ByteSpan after = twin.piece.elements();
    auto addRun = [&](size_t offset, size_t bytes) { add(twin, twin.piece.begin + offset, bytes); };
    if (std::ranges::equal(before, after)) return;
    switch (twin.piece.object->layout().elementShift) {
      case 0: return forEachChangedRun<1>(before, after, addRun);
      case 1: return forEachChangedRun<2>(before, after, addRun);
      case 2: return forEachChangedRun<4>(before, after, addRun);
      default: return forEachChangedRun<8>(before, after, addRun);
    }
  }

  void compareReferences(const PackedPiece& twin) {
    SharedObjects::Company company = objects_.companyIn(twin.id, twin.piece);
    auto before = twin.references.begin();
    twin.piece.forEachReference([&](size_t offset) {
      if (refersTo(twin, offset, *before++, absent_)) return;
      Object* target = twin.piece.slot(offset);
      if (target != nullptr) objects_.share(target, company);
      changesReferences_ |= target != nullptr;
      payload_.add(target, absent_.find(twin.id, offset));
      add(twin, offset, 0);
    });
  }

  void compareFields(const PackedPiece& twin) {
    Object* object = twin.piece.object;
    const uint8_t* before = twin.plainBytes.data();
    twin.piece.forEachPlainStretch([&](size_t begin, size_t bytes) {
      auto differs = [&](size_t offset, size_t count) {
        return std::memcmp(before + (offset - begin), object->at<void>(offset), count) != 0;
      };
      if (differs(begin, bytes)) {
        forEachField(object, [&](const vm::Field& field) {
          size_t size = size_t{1} << vm::sizeShift(field.type);
          if (field.offset - begin < bytes && differs(field.offset, size)) add(twin, field.offset, size);
        });
      }
      before += bytes;
    });
  }

  SharedObjects& objects_;
  const AbsentReferences& absent_;
  PayloadWriter payload_{objects_};
  Writer changes_;
  bool changesReferences_ = false;
};

bool isReferenceSlot(const Piece& piece, size_t offset) {
  const gc::Layout& layout = piece.object->layout();
  if (layout.shape == gc::Shape::ReferenceArray) return offset % gc::kReferenceBytes == 0 && offset < piece.end;
  return std::ranges::binary_search(layout.referenceOffsets, offset);
}

}  // namespace

Diff diffUnit(UnitId unit, ByteSpan twin, SharedObjects& objects, const AbsentReferences& absent) {
  Differ differ(objects, absent);
  forEachPackedPiece(unit, twin, objects, [&](const PackedPiece& packed) { differ.compare(packed); });
  return differ.finish(unit);
}

void mergeDiff(const Diff& diff, const SharedObjects& objects, AbsentReferences& absent) {
  Payload payload(diff.changes);
  auto reference = payload.references.begin();
  UnitId id = diff.unit;
  Piece piece = objects.piece(id);
  for (Reader in(payload.plainBytes); !in.rest().empty();) {
    auto index = in.number<uint8_t>();
    require((index != 0) == diff.unit.isGroup());
    if (index != id.memberIndex()) piece = objects.piece(id = diff.unit.member(index));
    size_t offset = in.number();
    ByteSpan bytes = in.block();
    require(piece.object != nullptr && offset >= piece.begin && offset <= piece.end - bytes.size());
    if (!bytes.empty()) {
      require(bytes.size() <= piece.bytes() && !isReferenceSlot(piece, alignDown(offset, gc::kReferenceBytes)));
      std::memcpy(piece.object->at<void>(offset), bytes.data(), bytes.size());
      continue;
    }
    require(reference != payload.references.end() && isReferenceSlot(piece, offset));
    Object* target = reference->isNull() ? nullptr : objects.find(reference->id);
    if (target != nullptr || reference->isNull()) {
      storeReference(piece.object, offset, target);
      absent.drop(id, offset);
    } else {
      absent.add(id, {offset, *reference});
    }
    ++reference;
  }
}

bool changesReferences(const Copy& copy, const SharedObjects& objects, const AbsentReferences& absent) {
  if (!objects.shapeOf(copy.unit).holdsReferences) return false;
  bool changesAny = false;
  forEachPackedPiece(copy.unit, copy.contents, objects, [&](const PackedPiece& packed) {
    auto reference = packed.references.begin();
    packed.piece.forEachReference([&](size_t offset) {
      changesAny = changesAny || (!reference->isNull() && !refersTo(packed, offset, *reference, absent));
      ++reference;
    });
  });
  return changesAny;
}

}  // namespace ferry::dsm
