#include "hwbridge/bus/slave_memory.h"

#include <algorithm>
#include <array>

namespace ferry::hwbridge {
namespace {

constexpr uint64_t kBurstBytes = 4096;
constexpr uint32_t kWordBytes = 4;

using BurstWords = std::array<uint32_t, kBurstBytes / kWordBytes>;

}  // namespace

SlaveMemoryCopier::SlaveMemoryCopier(const SlaveMemory& memory, Bench& bench, ControlPort& control)
    : memory_(memory), bench_(bench), control_(control) {
  control.requireReach(memory.location, 8 * uint64_t{memory.depth} * memory.elementBytes);
}

void SlaveMemoryCopier::check(const FerryArray& array, uint64_t length) const {
  uint32_t offset = *memory_.location.offset;
  if (array.elementType == 'L' || array.elementBytes != memory_.elementBytes) {
    throw KernelFault(
        fmt::format("the memory at {:#x} needs an array of {}-bit primitives", offset, 8 * memory_.elementBytes));
  }
  if (!memory_.length && array.length != memory_.depth) {
    throw KernelFault(
        fmt::format("the memory at {:#x} has {} elements and its array has {}; to move a part, give it a `length`",
                    offset, memory_.depth, array.length));
  }
  if (length > std::min<uint64_t>(array.length, memory_.depth)) {
    throw KernelFault(fmt::format("{} elements are out of bounds for the memory of {} at {:#x}, or for its array of {}",
                                  static_cast<int64_t>(length), memory_.depth, offset, array.length));
  }
}

void SlaveMemoryCopier::begin(FerryAddress array, uint64_t length) {
  check(bench_.memory().describe(array), length);
  address_ = array;
  bytes_ = length * memory_.elementBytes;
  for (uint64_t done = 0; memory_.goesIn && done < bytes_; done += kBurstBytes) {
    BurstWords words = {};
    FerryBurst burst{address_ + done, static_cast<uint32_t>(std::min(kBurstBytes, bytes_ - done)), 0, bench_.cycle()};
    uint64_t arrival = bench_.memory().read(burst, reinterpret_cast<uint8_t*>(words.data()));
    while (bench_.cycle() < arrival) bench_.tick();
    for (uint32_t byte = 0; byte < burst.bytes; byte += kWordBytes) {
      control_.write(*memory_.location.offset + done + byte, 32, words[byte / kWordBytes]);
    }
  }
}

uint64_t SlaveMemoryCopier::finish() {
  uint64_t arrival = 0;
  for (uint64_t done = 0; memory_.comesOut && done < bytes_; done += kBurstBytes) {
    BurstWords words = {};
    auto bytes = static_cast<uint32_t>(std::min(kBurstBytes, bytes_ - done));
    for (uint32_t byte = 0; byte < bytes; byte += kWordBytes) {
      words[byte / kWordBytes] = control_.read(*memory_.location.offset + done + byte, 32);
    }
    FerryBurst burst{address_ + done, bytes, 0, bench_.cycle()};
    arrival = std::max(arrival, bench_.memory().write(burst, reinterpret_cast<uint8_t*>(words.data()), nullptr));
  }
  return arrival;
}

}  // namespace ferry::hwbridge
