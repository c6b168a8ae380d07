// The post-store barrier. The card of an address is the byte at cardTableBias + (address >> kCardShift).
//
// The table covers its own addresses too, so the card of a card sums up 512 of them. Testing a card before marking it
// keeps the second store rare, and threads from writing to each other's cache lines.
#pragma once

#include "gc/base/address.h"

namespace ferry::gc {

constexpr unsigned kCardShift = 9;
constexpr size_t kCardBytes = size_t{1} << kCardShift;
constexpr uint8_t kDirtyCard = 1;

inline uint8_t* cardAt(Address bias, Address address) { return pointerAt<uint8_t>(bias + (address >> kCardShift)); }

inline void markCard(Address bias, Address slot) {
  uint8_t* card = cardAt(bias, slot);
  if (*card == kDirtyCard) [[likely]] {
    return;
  }
  *card = kDirtyCard;
  *cardAt(bias, addressOf(card)) = kDirtyCard;
}

}  // namespace ferry::gc
