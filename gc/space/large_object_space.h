// Objects too big to copy. Each has a block of whole cards, and is marked in place and swept.
//
//    block:  [ Record, padded to 48 bytes | object header : 16 | elements, 64-byte aligned ... ]
//
// Invariant: each byte of the space is in a block, in a warm range (committed, holding garbage) or in a cold range
// (reading as zero). Warm ranges are used first, since clearing memory is much cheaper than faulting it in.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "gc/object/object.h"
#include "gc/space/free_ranges.h"

namespace ferry::gc {

class LargeObjectSpace {
 public:
  enum class Scope : uint8_t { Young, All };

  // Address space for `maximumBytes` of objects, with ample room for the holes between them.
  static size_t addressBytesFor(size_t maximumBytes) { return 16 * maximumBytes + 64 * kMiB; }

  explicit LargeObjectSpace(AddressRange range);

  // Zeroed memory for a young object; 0 if the address space is used up. Thread-safe, unlike all else here.
  Address allocate(size_t bytes);

  // A collection condemns objects, rescues those that it reaches, and sweeps away the rest.
  void condemn(Scope scope);
  static bool isCondemned(Address object) { return recordOf(object).condemned; }
  static void rescue(Address object) { recordOf(object).condemned = false; }
  // Survivors grow old at their second young collection, or at their first full one.
  void sweep(Scope scope, bool poisoning);
  // Gives back free memory beyond what recent allocation suggests will be used again, and beyond `keptBytes`.
  void trim(size_t keptBytes);

  // A pinned object stays in its memory. Pins nest, and keep nothing alive. Thread-safe.
  static void pin(Address object) { ++std::atomic_ref(recordOf(object).pins); }
  static void unpin(Address object) { --std::atomic_ref(recordOf(object).pins); }
  static bool isPinned(Address object) { return recordOf(object).pins != 0; }

  static bool isYoung(Address object) { return recordOf(object).age < kOldAge; }
  // The size that `object` was allocated with; 0 if no object starts there.
  size_t allocatedBytes(Address object) const;

  template <typename Visit>
  void forEachObjectOverlapping(AddressRange range, Visit visit) const {
    for (auto entry = objectByEnd_.upper_bound(range.begin); entry != objectByEnd_.end() && entry->second < range.end;
         ++entry) {
      visit(entry->second);
    }
  }

  AddressRange range() const { return range_; }
  // Every object lies in this part of range().
  AddressRange extent() const {
    return {range_.begin, objectByEnd_.empty() ? range_.begin : objectByEnd_.rbegin()->first};
  }
  size_t usedBytes() const { return usedBytes_; }
  size_t oldBytes() const { return oldBytes_; }

 private:
  struct Record {
    size_t objectBytes = 0;
    uint32_t pins = 0;
    uint8_t age = 0;
    bool condemned = false;
  };
  static constexpr size_t kRecordBytes = 64 - kElementsOffset;
  static constexpr uint8_t kOldAge = 2;

  static Record& recordOf(Address object) { return *pointerAt<Record>(object - kRecordBytes); }
  static size_t blockBytesFor(size_t objectBytes);
  void free(Address object, bool poisoning);
  void coolDownTo(size_t warmBytes);

  AddressRange range_;
  std::mutex allocationLock_;
  FreeRanges warm_;
  FreeRanges cold_;
  std::map<Address, Address> objectByEnd_;
  std::vector<Address> young_;  // Listed apart, so that a young collection never visits the old.
  std::vector<Address> old_;
  size_t usedBytes_ = 0;
  size_t oldBytes_ = 0;
  size_t bytesSinceTrim_ = 0;
  size_t recentDemandBytes_ = 0;
};

}  // namespace ferry::gc
