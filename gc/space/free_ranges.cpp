#include "gc/space/free_ranges.h"

#include <algorithm>

namespace ferry::gc {

void FreeRanges::add(AddressRange range) {
  if (auto next = endByBegin_.find(range.end); next != endByBegin_.end()) {
    range.end = next->second;
    erase({next->first, next->second});
  }
  if (auto previous = endByBegin_.lower_bound(range.begin);
      previous != endByBegin_.begin() && (--previous)->second == range.begin) {
    range.begin = previous->first;
    erase({previous->first, previous->second});
  }
  insert(range);
}

Address FreeRanges::take(size_t bytes) {
  auto fit = bySize_.lower_bound({bytes, 0});
  if (fit == bySize_.end()) return 0;
  auto [size, begin] = *fit;
  erase({begin, begin + size});
  insert({begin + bytes, begin + size});
  return begin;
}

AddressRange FreeRanges::takeHighest(size_t bytes) {
  auto [begin, end] = *endByBegin_.rbegin();
  Address cut = end - std::min(bytes, end - begin);
  erase({begin, end});
  insert({begin, cut});
  return {cut, end};
}

void FreeRanges::insert(AddressRange range) {
  if (range.bytes() == 0) return;
  endByBegin_.emplace(range.begin, range.end);
  bySize_.emplace(range.bytes(), range.begin);
  totalBytes_ += range.bytes();
}

void FreeRanges::erase(AddressRange range) {
  endByBegin_.erase(range.begin);
  bySize_.erase({range.bytes(), range.begin});
  totalBytes_ -= range.bytes();
}

}  // namespace ferry::gc
