#include "dsm/heap/marshalling.h"

#include <algorithm>

#include "vm/calls/known.h"
#include "vm/support/id_table.h"

namespace ferry::dsm {
namespace {

constinit vm::KnownClass memberNameClass{"java/lang/invoke/MemberName"};
constinit vm::KnownField memberFlags{"java/lang/invoke/MemberName", "flags"};
constexpr int32_t kNamesMethodOrConstructor = 3 << 16;

constexpr uint8_t kLeadsOut = kMostMembers + 1;
constexpr uint32_t kLargestHash = UINT32_MAX >> gc::kStatusPayloadShift;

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

template <typename Word>
void storeWord(Object* object, size_t offset, const uint8_t* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  std::atomic_ref(*object->at<Word>(offset)).store(word, std::memory_order_relaxed);
}

uint32_t hashOnWire(Object* object, UnitId id) {
  if (gc::findSideRecord(object) == nullptr) return 0;
  uint32_t hash = gc::identityHash(object, 0);
  return id.isGrouped() && hash == gc::hashOfMember(id.bits) ? 0 : hash;
}

void packPlainBytes(const Piece& piece, Writer& out) {
  piece.forEachPlainStretch([&](size_t offset, size_t bytes) { out.raw(piece.object->at<uint8_t>(offset), bytes); });
}

// For each index: zero if there is no such member, or else its length and whether a hash follows.
void packRoster(const Group& group, Writer& out) {
  out.number(group.hub->type->id);
  out.number(group.size());
  for (unsigned index = 1; index <= group.size(); index++) {
    Object* member = group.member(index);
    if (member == nullptr) {
      out.number(0);
      continue;
    }
    uint64_t length = group.hub->shape == gc::Shape::Instance ? 0 : member->length();
    uint32_t hash = hashOnWire(member, group.id.member(index));
    out.number(1 + (length << 1 | (hash != 0 ? 1 : 0)));
    if (hash != 0) out.number(hash);
  }
}

Bytes packGroup(const Group& group, SharedObjects& objects, const AbsentReferences& absent) {
  PayloadWriter payload(objects);
  payload.need(group.hub->type->id);
  Writer out;
  out.bytes.reserve(group.bytes);
  packRoster(group, out);
  group.forEach([&](unsigned index, Object* member) {
    Piece piece = Piece::allOf(member);
    piece.forEachReference([&](size_t offset) {
      const Reference* missing = absent.find(group.id.member(index), offset);
      Object* target = piece.slot(offset);
      if (missing == nullptr && target == nullptr) return out.bytes.push_back(0);
      UnitId id = missing != nullptr ? missing->id : objects.share(target, SharedObjects::Company::Many);
      if (id.dataUnit() == group.id) return out.bytes.push_back(id.memberIndex());
      out.bytes.push_back(kLeadsOut);
      payload.add(target, missing);
    });
    packPlainBytes(piece, out);
  });
  return payload.finish(out.bytes);
}

template <typename Visit>
void visitMembers(UnitId unit, const Payload& payload, const SharedObjects& objects, const Visit& visit) {
  Reader in(payload.plainBytes);
  Roster roster(in);
  const vm::Hub& hub = *roster.hub;
  const Group& group = *objects.groups.find(unit);
  require(group.hub == &hub);
  size_t headerBytes = hub.shape == gc::Shape::Instance ? gc::kHeaderBytes : gc::kElementsOffset;
  auto leadingOut = payload.references.begin();
  std::vector<Reference> references;
  for (const Roster::Member& listed : roster.members) {
    references.resize(hub.shape == gc::Shape::ReferenceArray ? listed.length : hub.referenceOffsets.size());
    ByteSpan codes = in.raw(references.size());
    for (size_t slot = 0; slot < codes.size(); slot++) {
      if (codes[slot] == kLeadsOut) {
        require(leadingOut != payload.references.end());
        references[slot] = *leadingOut++;
      } else {
        references[slot] = {.id = codes[slot] != 0 ? unit.member(codes[slot]) : UnitId()};
      }
    }
    size_t bytes = objectBytes(hub, listed.length);
    ByteSpan plainBytes = in.raw(bytes - headerBytes - references.size() * gc::kReferenceBytes);
    if (Object* member = group.member(listed.index)) {
      visit(PackedPiece{unit.member(listed.index), {member, headerBytes, bytes}, references, plainBytes});
    }
  }
}

template <typename Visit>
void visitPieces(UnitId unit, ByteSpan contents, const SharedObjects& objects, const Visit& visit) {
  Payload payload(contents);
  if (unit.isGroup()) return visitMembers(unit, payload, objects, visit);
  Piece piece = objects.piece(unit);
  size_t slots = 0;
  piece.forEachReference([&](size_t /*offset*/) { slots++; });
  require(payload.references.size() == 1 + slots && payload.references[0].id == idOf(piece.object));
  bool isLent = piece.object->layout().shape == gc::Shape::PrimitiveArray && payload.plainBytes.empty();
  require(isLent || payload.plainBytes.size() == piece.bytes() - slots * gc::kReferenceBytes);
  visit(PackedPiece{unit, piece, std::span(payload.references).subspan(1), payload.plainBytes});
}

// The C library moves aligned words whole.
void unpackElements(const Piece& piece, ByteSpan elements) {
  void* first = piece.object->at<void>(piece.begin);
  if (elements.empty()) {
    std::memset(first, 0, piece.bytes());
  } else {
    require(elements.size() == piece.bytes());
    std::memcpy(first, elements.data(), elements.size());
  }
}

// Returns the slots that it has left as they were, because their objects have no replica.
std::vector<AbsentSlot> unpackFields(const PackedPiece& packed, const SharedObjects& objects) {
  Object* object = packed.piece.object;
  std::vector<AbsentSlot> absent;
  auto reference = packed.references.begin();
  packed.piece.forEachReference([&](size_t offset) {
    Object* target = reference->isNull() ? nullptr : objects.find(reference->id);
    if (target == nullptr && !reference->isNull()) {
      absent.push_back({offset, *reference});
    } else if (target != packed.piece.slot(offset)) {
      storeReference(object, offset, target);
    }
    ++reference;
  });
  const uint8_t* from = packed.plainBytes.data();
  packed.piece.forEachPlainStretch([&](size_t offset, size_t count) {
    size_t done = offset % sizeof(uint64_t);  // An instance's first field may share a word with the header.
    if (done != 0) storeWord<uint32_t>(object, offset, from);
    for (; done < count; done += sizeof(uint64_t)) storeWord<uint64_t>(object, offset + done, from + done);
    from += count;
  });
  return absent;
}

}  // namespace

Reference referenceTo(Object* object, SharedObjects& objects) {
  if (object == nullptr) return {};
  UnitId id = objects.share(object);
  return {id, namedClassOf(object).id, vm::Hub::of(object).staticsOf != nullptr, hashOnWire(object, id),
          object->layout().shape == gc::Shape::Instance ? 0 : object->length()};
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
  require(reference.hash <= kLargestHash);
  require(!reference.id.isGrouped() || (reference.id.memberIndex() <= kMostMembers && !reference.isStatics));
  return *hub;
}

Roster::Roster(Reader& in) : hub(&hubOf({.id = {}, .classId = in.number<uint32_t>()})) {
  size_t size = in.count();
  require(size <= kMostMembers && hub->strength == gc::Strength::Strong);
  members.reserve(size);
  size_t bytes = 0;
  for (unsigned index = 1; index <= size; index++) {
    auto code = in.number<int32_t>();
    if (code-- == 0) continue;
    const Member& member = members.emplace_back(Member{index, code >> 1, code % 2 != 0 ? in.number<uint32_t>() : 0});
    require(member.hash <= kLargestHash && (hub->shape != gc::Shape::Instance || member.length == 0));
    bytes += objectBytes(*hub, member.length);
  }
  require(!members.empty() && bytes <= kFullGroupBytes + kLargestMemberBytes);
}

void PayloadWriter::need(uint32_t classId) {
  if (std::ranges::find(classIds_, classId) == classIds_.end()) classIds_.push_back(classId);
}

void PayloadWriter::add(Object* object, const Reference* absent) {
  Reference reference = absent != nullptr ? *absent : referenceTo(object, objects_);
  if (!reference.isNull()) need(reference.classId);
  reference.write(references_);
  referenceCount_++;
}

Bytes PayloadWriter::finish(ByteSpan plainBytes) const {
  Writer out;
  out.bytes.reserve(5 * classIds_.size() + references_.bytes.size() + plainBytes.size() + 16);
  out.numbers(classIds_);
  out.number(referenceCount_);
  out.raw(references_.bytes);
  out.raw(plainBytes);
  return std::move(out.bytes);
}

Bytes packUnit(UnitId unit, SharedObjects& objects, const AbsentReferences& absent) {
  if (unit.isGroup()) return packGroup(*objects.groups.find(unit), objects, absent);
  Piece piece = objects.piece(unit);
  PayloadWriter payload(objects);
  payload.add(piece.object);
  if (piece.object->layout().shape == gc::Shape::PrimitiveArray) return payload.finish(piece.elements());
  SharedObjects::Company company = objects.companyIn(unit, piece);
  piece.forEachReference([&](size_t offset) {
    const Reference* missing = absent.find(unit, offset);
    if (missing == nullptr && piece.slot(offset) != nullptr) objects.share(piece.slot(offset), company);
    payload.add(piece.slot(offset), missing);
  });
  if (const vm::Class* named = classNamedIn(piece.object)) payload.need(named->id);
  Writer fields;
  packPlainBytes(piece, fields);
  return payload.finish(fields.bytes);
}

void lendUnit(Copy& copy, SharedObjects& objects, const AbsentReferences& absent) {
  Piece piece = objects.piece(copy.unit);
  bool isPrimitive = piece.object->layout().shape == gc::Shape::PrimitiveArray;
  if (!isPrimitive || copy.unit.isGroup() || piece.bytes() <= kLargestMemberBytes) {
    copy.contents = packUnit(copy.unit, objects, absent);
    return;
  }
  PayloadWriter payload(objects);
  payload.add(piece.object);
  copy.contents = payload.finish({});
  ByteSpan elements = piece.elements();
  bool areAllZero = elements[0] == 0 && std::memcmp(elements.data(), &elements[1], elements.size() - 1) == 0;
  if (!areAllZero) copy.elements = elements;
}

void forEachPackedPiece(UnitId unit, ByteSpan contents, const SharedObjects& objects,
                        const std::function<void(const PackedPiece&)>& visit) {
  visitPieces(unit, contents, objects, visit);
}

void unpackUnit(const Copy& copy, const SharedObjects& objects, AbsentReferences& absent) {
  visitPieces(copy.unit, copy.contents, objects, [&](const PackedPiece& packed) {
    if (packed.piece.object->layout().shape == gc::Shape::PrimitiveArray) {
      unpackElements(packed.piece, packed.plainBytes.empty() ? copy.elements : packed.plainBytes);
    } else {
      absent.replace(packed.id, unpackFields(packed, objects));
    }
  });
}

Bytes packParcel(const vm::Parcel& parcel, SharedObjects& objects, const AbsentReferences& absent) {
  PayloadWriter payload(objects);
  for (const vm::Class* type : parcel.classes) payload.need(type->id);
  for (vm::Handle object : parcel.objects) payload.add(object.get(), absent.behind(object.get()));
  return payload.finish(parcel.bytes);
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
