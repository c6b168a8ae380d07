// The pattern that overwrites vacated memory. It is no address, no class word and no forwarding pointer.
#pragma once

#include <cstring>

#include "gc/base/address_range.h"

namespace ferry::gc {

constexpr uint8_t kPoisonByte = 0xDA;

inline void poison(AddressRange range) { std::memset(pointerAt<void>(range.begin), kPoisonByte, range.bytes()); }

}  // namespace ferry::gc
