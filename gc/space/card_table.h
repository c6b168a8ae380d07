// The card table lets a young collection skip most of the old objects: one byte says whether any of 512 bytes of
// heap may have been written.
//
// Invariant: at a safepoint, every slot of an old object that refers to a young object lies on a dirty card, and
// so does every dirty card.
// A needlessly dirty card costs one scan. A wrongly clean card frees a live object.
#pragma once

#include <algorithm>
#include <cstring>

#include "gc/base/address_range.h"
#include "gc/space/card.h"
#include "gc/space/heap_map.h"

namespace ferry::gc {

// One byte, at first zero, for each card of the heap.
class CardBytes {
 public:
  explicit CardBytes(HeapMap& map) : bias_(map.takeCardBytes() - (map.range().begin >> kCardShift)) {}

  Address bias() const { return bias_; }

  // Zeroes the byte of every card that overlaps `range`.
  void clear(AddressRange range) { std::memset(at(range.begin), 0, endOf(range) - at(range.begin)); }

 protected:
  uint8_t* at(Address address) const { return cardAt(bias_, address); }
  uint8_t* endOf(AddressRange range) const { return at(alignUp(range.end, kCardBytes)); }
  Address startOf(const uint8_t* card) const { return (addressOf(card) - bias_) << kCardShift; }

 private:
  Address bias_;
};

class CardTable : public CardBytes {
 public:
  using CardBytes::CardBytes;

  bool isDirty(Address slot) const { return *at(slot) == kDirtyCard && *at(addressOf(at(slot))) == kDirtyCard; }

  // Cleans each run of dirty cards, and calls `visit` with the part of `range` that it covers.
  template <typename Visit>
  void cleanDirtyRuns(AddressRange range, Visit visit) {
    cleanRuns({addressOf(at(range.begin)), addressOf(endOf(range))}, [&](AddressRange cards) {
      AddressRange summed{startOf(pointerAt<uint8_t>(cards.begin)), startOf(pointerAt<uint8_t>(cards.end))};
      cleanRuns(summed, [&](AddressRange run) {
        run = {std::max(run.begin, range.begin), std::min(run.end, range.end)};
        if (run.begin < run.end) visit(run);
      });
    });
  }

 private:
  // As above, for one level, and in whole cards.
  template <typename Visit>
  void cleanRuns(AddressRange range, Visit visit) {
    uint8_t* end = endOf(range);
    uint8_t* card = at(range.begin);
    while ((card = static_cast<uint8_t*>(std::memchr(card, kDirtyCard, end - card))) != nullptr) {
      Address runBegin = startOf(card);
      while (card != end && *card == kDirtyCard) *card++ = 0;
      visit(AddressRange{runBegin, startOf(card)});
    }
  }
};

}  // namespace ferry::gc
