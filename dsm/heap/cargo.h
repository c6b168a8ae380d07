// Objects on the wire. The contents of a unit and the VM's own messages have one form, a cargo:
//
//     [ ids of the classes that the receiver must know | references | plain bytes ]
//
// A reference holds all that is needed to make a replica, so no cargo makes its receiver ask for anything.
#pragma once

#include "dsm/heap/coding.h"
#include "dsm/heap/shared_objects.h"
#include "vm/runtime/remote_call.h"

namespace ferry::dsm {

struct Reference {
  // This shares the object.
  static Reference to(Object* object, SharedObjects& objects);
  static Reference read(Reader& in);
  void write(Writer& out) const;

  bool isNull() const { return id.bits == 0; }
  // A new one is to be adopted.
  const vm::Hub& hub() const;
  size_t objectBytes() const;

  UnitId id;
  uint32_t classId = 0;
  bool isStatics = false;
  uint32_t hash = 0;
  int32_t length = 0;
};

struct Cargo {
  explicit Cargo(ByteSpan bytes);
  static std::vector<uint32_t> classIdsIn(ByteSpan bytes) { return Reader(bytes).numbers(); }

  std::vector<Reference> references;
  ByteSpan plainBytes;
};

// The caller has the shared heap's lock, and a replica exists of every object that a cargo names.

// A unit's first reference is to its own object.
Bytes packUnit(const Unit& unit, SharedObjects& objects);
// R8: by aligned words, since a thread may still be reading the older contents.
void unpackUnit(const Unit& unit, ByteSpan bytes, const SharedObjects& objects);

Bytes packParcel(const vm::Parcel& parcel, SharedObjects& objects);
// Its handles are roots of the thread.
vm::Parcel unpackParcel(vm::Thread& thread, ByteSpan bytes, const SharedObjects& objects);

}  // namespace ferry::dsm
