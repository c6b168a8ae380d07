#include "gc/space/large_object_space.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "gc/base/pages.h"
#include "gc/base/reservation.h"
#include "gc/space/card.h"
#include "gc/space/poison.h"

namespace ferry::gc {

namespace {

void clear(Address begin, Address end) { std::memset(pointerAt<void>(begin), 0, end - begin); }

}  // namespace

LargeObjectSpace::LargeObjectSpace(AddressRange range) : range_(range) { cold_.add(range); }

// An odd number of cards, so that equal arrays in a row start at different page offsets and use different cache sets.
size_t LargeObjectSpace::blockBytesFor(size_t objectBytes) {
  return alignUp(kRecordBytes + objectBytes, kCardBytes) | kCardBytes;
}

Address LargeObjectSpace::allocate(size_t bytes) {
  size_t blockBytes = blockBytesFor(bytes);
  std::unique_lock lock(allocationLock_);
  Address block = warm_.take(blockBytes);
  bool holdsGarbage = block != 0;
  if (block == 0) block = cold_.take(blockBytes);
  if (block == 0) {
    coolDownTo(0);  // Joins the warm ranges to their cold neighbours.
    block = cold_.take(blockBytes);
  }
  if (block == 0) return 0;

  Address object = block + kRecordBytes;
  objectByEnd_.emplace(object + bytes, object);
  young_.push_back(object);
  usedBytes_ += bytes;
  bytesSinceTrim_ += blockBytes;
  lock.unlock();

  recordOf(object) = {.objectBytes = bytes};
  if (holdsGarbage) clear(object, object + bytes);
  return object;
}

void LargeObjectSpace::condemn(Scope scope) {
  for (Address object : young_) recordOf(object).condemned = true;
  if (scope == Scope::Young) return;
  for (Address object : old_) recordOf(object).condemned = true;
}

void LargeObjectSpace::sweep(Scope scope, bool poisoning) {
  std::vector<Address> swept = std::exchange(young_, {});
  if (scope == Scope::All) {
    swept.insert(swept.end(), old_.begin(), old_.end());
    old_.clear();
    oldBytes_ = 0;
  }
  for (Address object : swept) {
    Record& record = recordOf(object);
    if (record.condemned) {
      free(object, poisoning);
    } else if (scope == Scope::Young && ++record.age < kOldAge) {
      young_.push_back(object);
    } else {
      record.age = kOldAge;
      old_.push_back(object);
      oldBytes_ += record.objectBytes;
    }
  }
}

void LargeObjectSpace::free(Address object, bool poisoning) {
  size_t bytes = recordOf(object).objectBytes;
  if (poisoning) poison({object, object + bytes});
  objectByEnd_.erase(object + bytes);
  usedBytes_ -= bytes;
  Address block = object - kRecordBytes;
  warm_.add({block, block + blockBytesFor(bytes)});
}

void LargeObjectSpace::trim(size_t keptBytes) {
  recentDemandBytes_ = std::max(std::exchange(bytesSinceTrim_, 0), recentDemandBytes_ - recentDemandBytes_ / 16);
  // Blocks of mixed sizes do not pack exactly, and a few cycles' worth may die together.
  size_t usefulBytes = std::min(4 * recentDemandBytes_, keptBytes) + 2 * kHugePageBytes;
  if (warm_.totalBytes() > 2 * usefulBytes) coolDownTo(usefulBytes);
}

void LargeObjectSpace::coolDownTo(size_t warmBytes) {
  while (warm_.totalBytes() > warmBytes) {
    AddressRange range = warm_.takeHighest(alignUp(warm_.totalBytes() - warmBytes, kCardBytes));
    // The pages at either end may be shared with a neighbour.
    Address pagesBegin = std::min(alignUp(range.begin, kPageBytes), range.end);
    Address pagesEnd = std::max(alignDown(range.end, kPageBytes), pagesBegin);
    clear(range.begin, pagesBegin);
    releasePages(pagesBegin, pagesEnd);
    clear(pagesEnd, range.end);
    cold_.add(range);
  }
}

size_t LargeObjectSpace::allocatedBytes(Address object) const {
  auto entry = objectByEnd_.upper_bound(object);
  return entry != objectByEnd_.end() && entry->second == object ? entry->first - object : 0;
}

}  // namespace ferry::gc
