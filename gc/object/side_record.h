// What the header has no room for. The status word of an object with a side record holds the record's index in
// place of the identity hash, so nothing is keyed by an address and a move costs nothing.
#pragma once

#include <memory>

#include "gc/object/vm_binding.h"

namespace ferry::gc {

// A big array is guarded in chunks. Chunk n covers the bytes from offset n << kChunkShift of the object.
constexpr unsigned kChunkShift = 12;
constexpr size_t kChunkBytes = size_t{1} << kChunkShift;

enum class Access : uint8_t { Read = kReadGuardBit, Write = kWriteGuardBit };

struct SideRecord {
  Object* object = nullptr;  // Weak.
  std::atomic<uint32_t> hash = 0;
  // The guard bits of each chunk; null if the object is guarded as a whole. The header holds their union.
  std::unique_ptr<std::atomic<uint8_t>[]> chunkStates;
};

// What the counting barrier counts.
struct Counts {
  uint64_t bytecodes = 0;
  uint64_t reads = 0;
  uint64_t writes = 0;
};

SideRecord* findSideRecord(Object* object);
SideRecord& ensureSideRecord(Object* object);
void sweepSideRecords(WeakVisitor& visitor);

// The object's identity hash. If it has none yet, it gets `candidate`: 28 bits, or zero to leave it without.
uint32_t identityHash(Object* object, uint32_t candidate);

bool chunksAreOpen(Object* object, size_t offset, size_t bytes, Access access);

// The guard's fast path: may these bytes be accessed now?
inline bool isOpen(Object* object, size_t offset, size_t bytes, Access access) {
  return (object->status().load(std::memory_order_acquire) & static_cast<uint32_t>(access)) == 0 ||
         chunksAreOpen(object, offset, bytes, access);
}

}  // namespace ferry::gc
