#include "gc/object/side_record.h"

#include <array>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "gc/base/assert.h"
#include "gc/base/reservation.h"
#include "gc/object/side_table.h"

namespace ferry::gc {
namespace {

constexpr uint32_t kFlagBits = (1U << kStatusPayloadShift) - 1;

struct Table {
  Reservation memory{kMaxSideRecords * sizeof(SideRecord)};
  Reservation detailsMemory{kMaxSideRecords * sizeof(Details)};
  std::mutex mutex;
  uint32_t used = 0;
  std::vector<uint32_t> freeIndices;
  std::vector<uint32_t> youngIndices;  // Of all records whose objects may be young.

  Table() {
    sideRecords = pointerAt<SideRecord>(memory.begin());
    sideDetails = pointerAt<Details>(detailsMemory.begin());
  }

  SideRecord& operator[](uint32_t index) const { return sideRecords[index]; }

  uint32_t takeIndex() {
    if (freeIndices.empty()) {
      FERRY_ASSERT(used < kMaxSideRecords);
      return used++;
    }
    uint32_t index = freeIndices.back();
    freeIndices.pop_back();
    return index;
  }
};

std::atomic<Table*> createdTable = nullptr;

Table& table() {
  static Table& instance = *(createdTable = new Table);
  return instance;
}

// Unused details are all zero, and writing to them would commit their page.
void clearDetails(Details& details) {
  static constexpr std::array<uint8_t, sizeof(Details)> kUnused{};
  if (std::memcmp(static_cast<void*>(&details), kUnused.data(), kUnused.size()) == 0) return;
  std::destroy_at(&details);
  std::memset(static_cast<void*>(&details), 0, sizeof details);
}

}  // namespace

SideRecord& ensureSideRecord(Object* object) {
  if (SideRecord* record = findSideRecord(object)) return *record;
  std::scoped_lock lock(table().mutex);
  if (SideRecord* record = findSideRecord(object)) return *record;
  uint32_t index = table().takeIndex();
  SideRecord& record = *std::construct_at(&table()[index]);
  record.object = object;
  table().youngIndices.push_back(index);
  uint32_t status = object->status().load();
  do {
    record.globalId = globalIdIn(status);
    record.hash = record.globalId != 0 ? hashOfMember(record.globalId) : status >> kStatusPayloadShift;
  } while (!object->status().compare_exchange_weak(
      status, (status & kFlagBits) | kSideRecordBit | index << kStatusPayloadShift));
  return record;
}

void forgetGlobalId(Object* object) {
  if (SideRecord* record = findSideRecord(object)) {
    record->globalId = 0;
  } else {
    object->status() = identityHash(object, 0) << kStatusPayloadShift | (object->status() & kGuardBits);
  }
}

void sweepSideRecords(WeakVisitor& visitor) {
  Table* records = createdTable;
  if (records == nullptr) return;
  auto sweep = [&](uint32_t index) {
    SideRecord& record = (*records)[index];
    if (record.object == nullptr) return;
    record.object = visitor.survivor(record.object);
    if (record.object == nullptr) {
      clearDetails(record.details());
      UntypedSideTable::clearEntries(index);
      records->freeIndices.push_back(index);
    } else if (!visitor.isOld(record.object)) {
      records->youngIndices.push_back(index);
    }
  };
  std::vector<uint32_t> young = std::exchange(records->youngIndices, {});
  if (visitor.isYoungCollection()) {
    for (uint32_t index : young) sweep(index);
  } else {
    for (uint32_t index = 0; index < records->used; index++) sweep(index);
  }
}

uint32_t identityHash(Object* object, uint32_t candidate) {
  uint32_t status = object->status().load();
  while ((status & kSideRecordBit) == 0) {
    if (uint32_t hash = status >> kStatusPayloadShift) return hash;
    if (object->status().compare_exchange_weak(status, status | candidate << kStatusPayloadShift)) return candidate;
  }
  if (!namesSideRecord(status)) return hashOfMember(globalIdIn(status));
  uint32_t hash = 0;
  return findSideRecord(object)->hash.compare_exchange_strong(hash, candidate) ? candidate : hash;
}

bool chunksAreOpen(Object* object, size_t offset, size_t bytes, Access access) {
  SideRecord* record = findSideRecord(object);
  if (record == nullptr || record->details().chunkStates == nullptr) return false;
  for (size_t chunk = offset >> kChunkShift; chunk << kChunkShift < offset + bytes; chunk++) {
    if ((record->details().chunkStates[chunk] & static_cast<uint8_t>(access)) != 0) return false;
  }
  return true;
}

}  // namespace ferry::gc
