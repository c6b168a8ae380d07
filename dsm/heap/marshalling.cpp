#include "dsm/heap/marshalling.h"

#include <algorithm>

#include "vm/calls/known.h"
#include "vm/support/id_table.h"

namespace ferry::dsm {
namespace {

constinit vm::KnownClass memberNameClass{"java/lang/invoke/MemberName"};
constinit vm::KnownField memberFlags{"java/lang/invoke/MemberName", "flags"};
constexpr int32_t kNamesMethodOrConstructor = 3 << 16;

class PayloadWriter {
 public:
  explicit PayloadWriter(SharedObjects& objects) : objects_(objects) {}

  void need(uint32_t classId) {
    if (std::ranges::count(classIds_, classId) == 0) classIds_.push_back(classId);
  }

  void add(Object* object, const Reference* absent = nullptr) {
    Reference reference = absent != nullptr ? *absent : referenceTo(object, objects_);
    if (!reference.isNull()) need(reference.classId);
    reference.write(references_);
    referenceCount_++;
  }

  // The plain bytes follow.
  Writer finish(size_t plainBytes) const {
    Writer out;
    out.bytes.reserve(5 * classIds_.size() + references_.bytes.size() + plainBytes + 16);
    out.numbers(classIds_);
    out.number(referenceCount_);
    out.raw(references_.bytes);
    return out;
  }

 private:
  SharedObjects& objects_;
  std::vector<uint32_t> classIds_;
  size_t referenceCount_ = 0;
  Writer references_;
};

// Two kinds of object name a class by an id, which compiled code looks up without asking whether it is known.
const vm::Class* classNamedIn(Object* object) {
  const vm::Class& type = vm::classOf(object);
  if (&type == &vm::known::classClass.loaded()) return vm::Class::idTable()[*object->at<int32_t>(vm::known::classId)];
  if (&type != &memberNameClass.loaded() || (*object->at<int32_t>(memberFlags) & kNamesMethodOrConstructor) == 0) {
    return nullptr;
  }
  const vm::Method* target = vm::Method::idTable()[*object->at<int32_t>(vm::known::memberNameTarget)];
  return target != nullptr ? target->holder : nullptr;
}

// Calls `visit(offset, bytes)` for the stretches between the references.
template <typename Visit>
void forEachPlainStretch(const Unit& unit, const std::vector<size_t>& referenceOffsets, Visit visit) {
  size_t next = unit.begin;
  for (size_t offset : referenceOffsets) {
    if (offset > next) visit(next, offset - next);
    next = offset + gc::kReferenceBytes;
  }
  if (unit.end > next) visit(next, unit.end - next);
}

template <typename Word>
void storeWord(Object* object, size_t offset, const uint8_t* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  std::atomic_ref(*object->at<Word>(offset)).store(word, std::memory_order_relaxed);
}

}  // namespace

Reference referenceTo(Object* object, SharedObjects& objects) {
  if (object == nullptr) return {};
  return {objects.share(object), namedClassOf(object).id, vm::Hub::of(object).staticsOf != nullptr,
          gc::identityHash(object, 0), object->layout().shape == gc::Shape::Instance ? 0 : object->length()};
}

vm::Class* knownClass(uint32_t id) {
  require(id < vm::kIdLimit && (id == 0 || vm::Class::idTable()[id] != nullptr));
  return vm::Class::idTable()[id];
}

const vm::Hub& hubOf(const Reference& reference) {
  const vm::Class* type = knownClass(reference.classId);
  require(type != nullptr && (reference.isStatics || !type->isPrimitive()));
  const vm::Hub* hub = reference.isStatics ? type->staticsHub : type->hub;
  require(hub != nullptr && (hub->shape != gc::Shape::Instance || reference.length == 0));
  require(reference.hash <= UINT32_MAX >> gc::kStatusPayloadShift);
  return *hub;
}

Bytes packUnit(UnitId id, SharedObjects& objects, const AbsentReferences& absent) {
  Unit unit = objects.unit(id);
  PayloadWriter payload(objects);
  payload.add(unit.object);
  std::vector<size_t> offsets = unit.referenceOffsets();
  for (size_t offset : offsets) payload.add(*unit.object->at<Object*>(offset), absent.find(id, offset));
  if (const vm::Class* named = classNamedIn(unit.object)) payload.need(named->id);
  Writer out = payload.finish(unit.bytes());
  forEachPlainStretch(unit, offsets,
                      [&](size_t offset, size_t bytes) { out.raw(unit.object->at<uint8_t>(offset), bytes); });
  return std::move(out.bytes);
}

std::vector<AbsentSlot> unpackUnit(const Unit& unit, ByteSpan bytes, const SharedObjects& objects) {
  Payload payload(bytes);
  std::vector<size_t> offsets = unit.referenceOffsets();
  require(payload.references.size() == 1 + offsets.size() && payload.references[0].id == idOf(unit.object));
  require(payload.plainBytes.size() == unit.bytes() - offsets.size() * gc::kReferenceBytes);
  std::vector<AbsentSlot> absent;
  for (size_t index = 0; index < offsets.size(); index++) {
    const Reference& reference = payload.references[1 + index];
    Object* target = reference.isNull() ? nullptr : objects.find(reference.id);
    if (target != nullptr || reference.isNull()) {
      storeReference(unit.object, offsets[index], target);
    } else {
      absent.push_back({offsets[index], reference});
    }
  }
  Reader in(payload.plainBytes);
  forEachPlainStretch(unit, offsets, [&](size_t offset, size_t count) {
    const uint8_t* from = in.raw(count).data();
    size_t done = offset % sizeof(uint64_t);  // An instance's first field may share a word with the header.
    if (done != 0) storeWord<uint32_t>(unit.object, offset, from);
    for (; done < count; done += sizeof(uint64_t)) storeWord<uint64_t>(unit.object, offset + done, from + done);
  });
  return absent;
}

Bytes packParcel(const vm::Parcel& parcel, SharedObjects& objects, const AbsentReferences& absent) {
  PayloadWriter payload(objects);
  for (const vm::Class* type : parcel.classes) payload.need(type->id);
  for (vm::Handle object : parcel.objects) payload.add(object.get(), absent.behind(object.get()));
  Writer out = payload.finish(parcel.bytes.size());
  out.raw(parcel.bytes);
  return std::move(out.bytes);
}

vm::Parcel unpackParcel(ByteSpan bytes, const ReplicaFinder& replicaOf) {
  Payload payload(bytes);
  std::ranges::for_each(Payload::classIdsIn(bytes), knownClass);
  vm::Parcel parcel;
  parcel.bytes.assign(payload.plainBytes.begin(), payload.plainBytes.end());
  for (const Reference& reference : payload.references) parcel.objects.push_back(replicaOf(reference));
  return parcel;
}

}  // namespace ferry::dsm
