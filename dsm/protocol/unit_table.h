// Entries in order of arrival, found by their `unit`. The index costs at most 7 bytes an entry, where a standard
// hash map would cost more than the entry itself. Appending moves no entry.
#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "dsm/protocol/unit_index.h"

namespace ferry::dsm {

template <typename Entry>
class UnitTable {
 public:
  // The entry that was appended last for this unit, if any.
  const Entry* find(UnitId unit) const {
    uint32_t position = index_[slotOf(unit)];
    return position == kFree ? nullptr : &entries_[position];
  }
  Entry* find(UnitId unit) { return const_cast<Entry*>(std::as_const(*this).find(unit)); }

  Entry& append(Entry entry) {
    if (entries_.size() * 5 >= index_.size() * 4) rebuildIndex();
    index_[slotOf(entry.unit)] = entries_.size();
    return entries_.emplace_back(std::move(entry));
  }

  // Keeps the order of the rest, but moves them.
  template <typename Predicate>
  void eraseIf(Predicate isUnwanted) {
    if (std::erase_if(entries_, isUnwanted) != 0) rebuildIndex();
  }

  size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  auto begin() { return entries_.begin(); }
  auto end() { return entries_.end(); }
  size_t bytes() const { return entries_.size() * sizeof(Entry) + index_.capacity() * sizeof(uint32_t); }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;

  size_t slotOf(UnitId unit) const {
    return findSlot(unit, index_.size(),
                    [&](size_t slot) { return index_[slot] == kFree || entries_[index_[slot]].unit == unit; });
  }

  void rebuildIndex() {
    index_ = std::vector<uint32_t>(indexSlotsFor(entries_.size()), kFree);
    for (uint32_t position = 0; position < entries_.size(); position++) {
      index_[slotOf(entries_[position].unit)] = position;
    }
  }

  std::deque<Entry> entries_;
  std::vector<uint32_t> index_ = std::vector<uint32_t>(indexSlotsFor(0), kFree);
};

}  // namespace ferry::dsm
