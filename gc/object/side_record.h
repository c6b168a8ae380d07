// What the header has no room for. The status word of an object with a side record holds the record's index in
// place of the identity hash, so nothing is keyed by an address and a move costs nothing.
//
// A cluster shares millions of small objects in groups, and a record for each would be too much. So the status word of
// a group's member can name its place instead, from which its global id and identity hash follow.
//
//   [ 0 | index of a side record : 27           | side record = 1 | guards ]
//   [ 1 | number of a group : 19 | member : 8   | side record = 1 | guards ]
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

constexpr uint32_t kMemberBit = 1U << 31;
constexpr unsigned kMemberIndexBits = 8;
constexpr size_t kMaxSideRecords = kMemberBit >> kStatusPayloadShift;
constexpr size_t kMaxGroupNumbers = kMaxSideRecords >> kMemberIndexBits;
// The global id of member n is its group's, plus n times this.
constexpr uint64_t kMemberIdStep = 256;

// The global ids of groups, by number. Set before the first object becomes a member.
inline constinit const uint64_t* groupIds = nullptr;

constexpr bool namesSideRecord(uint32_t status) { return (status & (kSideRecordBit | kMemberBit)) == kSideRecordBit; }

inline SideRecord* findSideRecord(Object* object) {
  uint32_t status = object->status().load();
  return namesSideRecord(status) ? &sideRecords[status >> kStatusPayloadShift] : nullptr;
}

// Of the object with this status. Zero unless it is shared.
inline uint64_t globalIdIn(uint32_t status) {
  if ((status & kSideRecordBit) == 0) return 0;
  uint32_t payload = (status & ~kMemberBit) >> kStatusPayloadShift;
  if (namesSideRecord(status)) return sideRecords[payload].globalId;
  return groupIds[payload >> kMemberIndexBits] + payload % (1U << kMemberIndexBits) * kMemberIdStep;
}

// The identity hash of a member that had none when it joined its group.
constexpr uint32_t hashOfMember(uint64_t globalId) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t mixed = globalId * kGoldenRatio;
  auto hash = static_cast<uint32_t>((mixed ^ mixed >> 32) * kGoldenRatio >> (32 + kStatusPayloadShift));
  return hash != 0 ? hash : 1;
}

// False if the status word is taken by a hash or a side record.
inline bool tryNameAsMember(Object* object, uint32_t groupNumber, unsigned index, uint32_t guardBits) {
  uint32_t unused = 0;
  uint32_t place = groupNumber << kMemberIndexBits | index;
  return object->status().compare_exchange_strong(
      unused, kMemberBit | place << kStatusPayloadShift | kSideRecordBit | guardBits);
}
// Makes a shared object private again. The world is stopped.
void forgetGlobalId(Object* object);

inline MemoryId memoryOf(Object* object) {
  SideRecord* record = findSideRecord(object);
  return record != nullptr ? record->details().memory : kHostMemory;
}

inline bool isShared(Object* object) { return globalIdIn(object->status().load()) != 0; }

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
