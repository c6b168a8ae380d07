// What the header has no room for. The status word of an object with a side record holds the record's index in
// place of the identity hash, so nothing is keyed by an address and a move costs nothing.
#pragma once

#include <memory>

#include "gc/object/vm_binding.h"

namespace ferry::gc {

// A big array is guarded in chunks. Chunk n covers the bytes from offset n << kChunkShift of the object.
constexpr unsigned kChunkShift = 12;
constexpr size_t kChunkBytes = size_t{1} << kChunkShift;

// The guard bits that stop each kind. The last two are volatile, opaque or atomic.
enum class Access : uint8_t {
  Read = kReadGuardBit,
  Write = kWriteGuardBit,
  SynchronizingRead = kReadGuardBit | kSynchronizationGuardBit,
  SynchronizingWrite = kWriteGuardBit | kSynchronizationGuardBit,
};

constexpr bool writes(Access access) { return (static_cast<uint32_t>(access) & kWriteGuardBit) != 0; }
constexpr bool synchronizes(Access access) { return (static_cast<uint32_t>(access) & kSynchronizationGuardBit) != 0; }
constexpr Access synchronizing(Access access) {
  return writes(access) ? Access::SynchronizingWrite : Access::SynchronizingRead;
}

// What few objects need. It lies in a table of its own, whose pages cost nothing until they are written.
// Subsystems above gc keep theirs in the same way: see side_table.h.
struct Details {
  // The guard bits of each chunk; null if the object is guarded as a whole. The header holds their union.
  std::unique_ptr<std::atomic<uint8_t>[]> chunkStates;

  // The plan's: see Plan::prefer.
  MemoryId memory = kHostMemory;
  MemoryId preferred = kHostMemory;
  bool isWaiting = false;
};

struct SideRecord {
  Object* object = nullptr;  // Weak.
  std::atomic<uint32_t> hash = 0;
  uint32_t serial = 0;                 // Its name in traces; zero until it needs one.
  std::atomic<uint64_t> globalId = 0;  // Its name on all nodes; zero unless it is shared.

  Details& details() const;
};

// What the counting barrier counts.
struct Counts {
  uint64_t bytecodes = 0;
  uint64_t reads = 0;
  uint64_t writes = 0;
  uint64_t rangeBytes = 0;  // Of the accesses that take a range, such as the copy of an array.
};

// Records never move, so readers take no lock. Set before the first object gets one.
inline constinit SideRecord* sideRecords = nullptr;
inline constinit Details* sideDetails = nullptr;

inline Details& SideRecord::details() const { return sideDetails[this - sideRecords]; }

inline SideRecord* findSideRecord(Object* object) {
  uint32_t status = object->status().load();
  return (status & kSideRecordBit) != 0 ? &sideRecords[status >> kStatusPayloadShift] : nullptr;
}

inline MemoryId memoryOf(Object* object) {
  SideRecord* record = findSideRecord(object);
  return record != nullptr ? record->details().memory : kHostMemory;
}

inline bool isShared(Object* object) {
  SideRecord* record = findSideRecord(object);
  return record != nullptr && record->globalId != 0;
}

constexpr size_t kMaxSideRecords = size_t{1} << (32 - kStatusPayloadShift);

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
