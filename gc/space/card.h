// The post-store barrier: the byte at cardTableBias + (address of the slot >> kCardShift) becomes kDirtyCard.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ferry::gc {

constexpr unsigned kCardShift = 9;
constexpr size_t kCardBytes = size_t{1} << kCardShift;
constexpr uint8_t kDirtyCard = 1;

}  // namespace ferry::gc
