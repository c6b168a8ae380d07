// Marshalling: turns objects into payloads and back. The contents of a unit, a diff and the VM's own messages all
// travel as one.
//
// A single's payload has a reference to the object itself, then those that the unit holds, then its other bytes. That
// of a group has only the references that lead out of the group. Its plain bytes are a Roster, and then for each member
// a byte for each reference (null, the index of a member, or "the next that leads out") and the member's other bytes.
#pragma once

#include "dsm/heap/absent_references.h"
#include "vm/remote/remote_call.h"

namespace ferry::dsm {

// This shares the object.
Reference referenceTo(Object* object, SharedObjects& objects);
// Null for 0. Throws MalformedFrame if the class is not known here.
vm::Class* knownClass(uint32_t id);
// Of the replica that is to be made for a reference. Throws MalformedFrame if no object could be like that.
const vm::Hub& hubOf(const Reference& reference);

inline size_t objectBytes(const vm::Hub& hub, int32_t length) {
  return hub.shape == gc::Shape::Instance ? hub.instanceBytes : gc::arrayBytes(hub.elementShift, length);
}

// What is needed to make replicas of a group's members.
struct Roster {
  struct Member {
    unsigned index;
    int32_t length;
    uint32_t hash;  // As in Reference.
  };

  explicit Roster(Reader& in);

  const vm::Hub* hub;
  std::vector<Member> members;
};

// For all that follows, the caller has the shared heap's lock.

class PayloadWriter {
 public:
  explicit PayloadWriter(SharedObjects& objects) : objects_(objects) {}

  void need(uint32_t classId);
  void add(Object* object, const Reference* absent = nullptr);
  Bytes finish(ByteSpan plainBytes) const;

 private:
  SharedObjects& objects_;
  std::vector<uint32_t> classIds_;
  size_t referenceCount_ = 0;
  Writer references_;
};

Bytes packUnit(UnitId unit, SharedObjects& objects, const AbsentReferences& absent);
// As in Host. The elements of a primitive array are lent, or left out if all are zero.
void lendUnit(Copy& copy, SharedObjects& objects, const AbsentReferences& absent);

// What a unit's contents say of one piece.
struct PackedPiece {
  UnitId id;
  Piece piece;
  std::span<const Reference> references;  // Those within a group have only their ids.
  ByteSpan plainBytes;
};
// Leaves out the members that are not here.
void forEachPackedPiece(UnitId unit, ByteSpan contents, const SharedObjects& objects,
                        const std::function<void(const PackedPiece&)>& visit);
// R8: by aligned words, since a thread may still be reading the older contents.
void unpackUnit(const Copy& copy, const SharedObjects& objects, AbsentReferences& absent);

Bytes packParcel(const vm::Parcel& parcel, SharedObjects& objects, const AbsentReferences& absent);
using ReplicaFinder = std::function<vm::Handle(const Reference&)>;
vm::Parcel unpackParcel(ByteSpan bytes, const ReplicaFinder& replicaOf);

}  // namespace ferry::dsm
