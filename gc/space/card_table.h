// The card table lets a young collection skip most of the old objects: one byte says whether any of 512 bytes of
// heap may have been written.
//
// Invariant: at a safepoint, every slot of an old object that refers to a young object lies on a dirty card.
// A needlessly dirty card costs one scan. A wrongly clean card frees a live object.
#pragma once

#include <algorithm>
#include <cstring>

#include "gc/base/address_range.h"
#include "gc/base/reservation.h"
#include "gc/space/card.h"

namespace ferry::gc {

// One byte, at first zero, for each card of the heap.
class CardBytes {
 public:
  explicit CardBytes(AddressRange heap)
      : memory_((heap.bytes() >> kCardShift) + 1), bias_(memory_.begin() - (heap.begin >> kCardShift)) {}

  Address bias() const { return bias_; }
  static uint8_t* at(Address bias, Address address) { return pointerAt<uint8_t>(bias + (address >> kCardShift)); }

  // Zeroes the byte of every card that overlaps `range`.
  void clear(AddressRange range) { std::memset(at(range.begin), 0, endOf(range) - at(range.begin)); }

 protected:
  uint8_t* at(Address address) const { return at(bias_, address); }
  uint8_t* endOf(AddressRange range) const { return at(alignUp(range.end, kCardBytes)); }
  Address startOf(const uint8_t* card) const { return (addressOf(card) - bias_) << kCardShift; }

 private:
  Reservation memory_;
  Address bias_;
};

class CardTable : public CardBytes {
 public:
  using CardBytes::CardBytes;

  static void dirty(Address bias, Address slot) { *at(bias, slot) = kDirtyCard; }
  bool isDirty(Address slot) const { return *at(slot) == kDirtyCard; }

  // Cleans each run of dirty cards, and calls `visit` with the part of `range` that it covers.
  template <typename Visit>
  void cleanDirtyRuns(AddressRange range, Visit visit) {
    uint8_t* end = endOf(range);
    uint8_t* card = at(range.begin);
    while ((card = static_cast<uint8_t*>(std::memchr(card, kDirtyCard, end - card))) != nullptr) {
      Address runBegin = startOf(card);
      while (card != end && *card == kDirtyCard) *card++ = 0;
      visit(AddressRange{std::max(runBegin, range.begin), std::min(startOf(card), range.end)});
    }
  }
};

}  // namespace ferry::gc
