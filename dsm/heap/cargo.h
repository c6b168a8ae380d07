// Turns objects into cargoes and back. The contents of a unit and the VM's own messages both travel as one.
#pragma once

#include "dsm/heap/shared_objects.h"
#include "dsm/heap/wire.h"
#include "vm/runtime/remote_call.h"

namespace ferry::dsm {

// This shares the object.
Reference referenceTo(Object* object, SharedObjects& objects);
// Of the replica that is to be made for a reference.
const vm::Hub& hubOf(const Reference& reference);

// The caller has the shared heap's lock, and a replica exists of every object that a cargo names.

// A unit's first reference is to its own object.
Bytes packUnit(const Unit& unit, SharedObjects& objects);
// R8: by aligned words, since a thread may still be reading the older contents.
void unpackUnit(const Unit& unit, ByteSpan bytes, const SharedObjects& objects);

Bytes packParcel(const vm::Parcel& parcel, SharedObjects& objects);
// Its handles are roots of the thread.
vm::Parcel unpackParcel(vm::Thread& thread, ByteSpan bytes, const SharedObjects& objects);

}  // namespace ferry::dsm
