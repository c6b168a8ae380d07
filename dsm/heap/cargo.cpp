#include "dsm/heap/cargo.h"

#include <algorithm>

#include "vm/runtime/barriers.h"
#include "vm/runtime/known.h"

namespace ferry::dsm {
namespace {

constinit vm::KnownClass memberNameClass{"java/lang/invoke/MemberName"};
constinit vm::KnownField memberFlags{"java/lang/invoke/MemberName", "flags"};
constexpr int32_t kNamesMethodOrConstructor = 3 << 16;

class CargoWriter {
 public:
  explicit CargoWriter(SharedObjects& objects) : objects_(objects) {}

  void need(uint32_t classId) {
    if (std::ranges::count(classIds_, classId) == 0) classIds_.push_back(classId);
  }

  void add(Object* object) {
    Reference reference = referenceTo(object, objects_);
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

Object* objectFor(const Reference& reference, const SharedObjects& objects) {
  if (reference.isNull()) return nullptr;
  Object* object = objects.find(reference.id);
  FERRY_ASSERT(object != nullptr);
  return object;
}

}  // namespace

Reference referenceTo(Object* object, SharedObjects& objects) {
  if (object == nullptr) return {};
  return {objects.share(object), namedClassOf(object).id, vm::Hub::of(object).staticsOf != nullptr,
          gc::identityHash(object, 0), object->layout().shape == gc::Shape::Instance ? 0 : object->length()};
}

const vm::Hub& hubOf(const Reference& reference) {
  const vm::Class& type = vm::Class::byId(reference.classId);
  return reference.isStatics ? *type.staticsHub : *type.hub;
}

Bytes packUnit(const Unit& unit, SharedObjects& objects) {
  CargoWriter cargo(objects);
  cargo.add(unit.object);
  std::vector<size_t> offsets = unit.referenceOffsets();
  for (size_t offset : offsets) cargo.add(*unit.object->at<Object*>(offset));
  if (const vm::Class* named = classNamedIn(unit.object)) cargo.need(named->id);
  Writer out = cargo.finish(unit.bytes());
  forEachPlainStretch(unit, offsets,
                      [&](size_t offset, size_t bytes) { out.raw(unit.object->at<uint8_t>(offset), bytes); });
  return std::move(out.bytes);
}

void unpackUnit(const Unit& unit, ByteSpan bytes, const SharedObjects& objects) {
  Cargo cargo(bytes);
  std::vector<size_t> offsets = unit.referenceOffsets();
  FERRY_ASSERT(cargo.references.size() == 1 + offsets.size());
  for (size_t index = 0; index < offsets.size(); index++) {
    Object** slot = unit.object->at<Object*>(offsets[index]);
    std::atomic_ref(*slot).store(objectFor(cargo.references[1 + index], objects), std::memory_order_release);
    if (vm::barriers.marksCards) vm::markCard(slot);
  }
  Reader in(cargo.plainBytes);
  forEachPlainStretch(unit, offsets, [&](size_t offset, size_t count) {
    const uint8_t* from = in.raw(count).data();
    size_t done = offset % sizeof(uint64_t);  // An instance's first field may share a word with the header.
    if (done != 0) storeWord<uint32_t>(unit.object, offset, from);
    for (; done < count; done += sizeof(uint64_t)) storeWord<uint64_t>(unit.object, offset + done, from + done);
  });
}

Bytes packParcel(const vm::Parcel& parcel, SharedObjects& objects) {
  CargoWriter cargo(objects);
  for (const vm::Class* type : parcel.classes) cargo.need(type->id);
  for (vm::Handle object : parcel.objects) cargo.add(object.get());
  Writer out = cargo.finish(parcel.bytes.size());
  out.raw(parcel.bytes);
  return std::move(out.bytes);
}

vm::Parcel unpackParcel(vm::Thread& thread, ByteSpan bytes, const SharedObjects& objects) {
  Cargo cargo(bytes);
  vm::Parcel parcel;
  parcel.bytes.assign(cargo.plainBytes.begin(), cargo.plainBytes.end());
  for (const Reference& reference : cargo.references)
    parcel.objects.push_back(thread.root(objectFor(reference, objects)));
  return parcel;
}

}  // namespace ferry::dsm
