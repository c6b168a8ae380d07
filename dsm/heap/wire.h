// What a protocol frame carries for the VM, as plain values: references, payloads and classes. Nothing here needs a
// running VM. Each value has exactly one encoding, and a reader throws MalformedFrame at any other bytes.
#pragma once

#include "dsm/heap/class_import.h"
#include "dsm/heap/coding.h"

namespace ferry::dsm {

// All that is needed to make a replica, so that no message makes its receiver ask for anything.
struct Reference {
  static Reference read(Reader& in);
  void write(Writer& out) const;

  bool isNull() const { return id.bits == 0; }

  UnitId id;
  uint32_t classId = 0;
  bool isStatics = false;
  uint32_t hash = 0;  // Zero for a member whose hash follows from its id.
  int32_t length = 0;
};

// The contents of a unit, or a parcel: [ ids of the classes that the receiver must know | references | plain bytes ].
struct Payload {
  explicit Payload(ByteSpan bytes);
  static std::vector<uint32_t> classIdsIn(ByteSpan bytes) { return Reader(bytes).numbers(); }

  std::vector<Reference> references;
  ByteSpan plainBytes;
};

struct ShippedClass {
  ClassDescription description;
  bool isInitialized = false;
  Reference mirror;
  Reference statics;
  Reference loader;
};

// Its texts lie in the frame, or in the method.
struct ShippedLinker {
  uint32_t id = 0;
  std::string_view name;
  std::string_view descriptor;
};

// What the receiver of a frame lacks. A class follows those that it depends on.
struct ClassShipment {
  static ClassShipment read(Reader& in);
  void write(Writer& out) const;

  std::vector<ShippedClass> classes;
  std::vector<ShippedLinker> linkers;
};

}  // namespace ferry::dsm
