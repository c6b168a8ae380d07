// What a subsystem above gc keeps for each object, in a table of its own that is indexed by the object's side record:
//
//   constinit gc::SideTable<std::atomic<bool>> wasLocked;
//   wasLocked[gc::ensureSideRecord(object)] = true;
//
// Invariant: an entry is all zero bytes until it is written, and again once its object has died. Entries never move,
// and their pages cost nothing until they are written.
#pragma once

#include <type_traits>

#include "gc/object/side_record.h"

namespace ferry::gc {

// Has static storage duration: once used, it stays on the list of all tables.
class UntypedSideTable {
 public:
  // For a record whose object has died. The world is stopped.
  static void clearEntries(size_t index);

 protected:
  explicit constexpr UntypedSideTable(size_t entryBytes) : entryBytes_(entryBytes) {}

  Address entries() {
    Address first = entries_.load(std::memory_order_acquire);
    return first != 0 ? first : reserve();
  }

 private:
  Address reserve();

  const size_t entryBytes_;
  std::atomic<Address> entries_ = 0;
  UntypedSideTable* next_ = nullptr;
};

template <typename Entry>
class SideTable : UntypedSideTable {
  static_assert(std::is_trivially_destructible_v<Entry>);

 public:
  constexpr SideTable() : UntypedSideTable(sizeof(Entry)) {}

  Entry& operator[](const SideRecord& record) { return pointerAt<Entry>(entries())[&record - sideRecords]; }
};

}  // namespace ferry::gc
