// Marshalling: turns objects into payloads and back. The contents of a unit and the VM's own messages both travel as
// one.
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

// For these three, the caller has the shared heap's lock.

// A unit's first reference is to its own object.
Bytes packUnit(UnitId id, SharedObjects& objects, const AbsentReferences& absent);
// R8: by aligned words, since a thread may still be reading the older contents. Returns the slots that it has left as
// they were, because their objects have no replica.
std::vector<AbsentSlot> unpackUnit(const Unit& unit, ByteSpan bytes, const SharedObjects& objects);
Bytes packParcel(const vm::Parcel& parcel, SharedObjects& objects, const AbsentReferences& absent);

using ReplicaFinder = std::function<vm::Handle(const Reference&)>;
vm::Parcel unpackParcel(ByteSpan bytes, const ReplicaFinder& replicaOf);

}  // namespace ferry::dsm
