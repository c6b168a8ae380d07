#include "hwbridge/bus/memory_port.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "hwbridge/bus/ports.h"

namespace ferry::hwbridge {

void MemoryPort::narrow(unsigned addressBits, size_t objects) {
  addressBits_ = addressBits;
  int indexBits = static_cast<int>(std::bit_width(2 * std::max<size_t>(objects, 1) - 1));
  windowBits_ = std::clamp(static_cast<int>(addressBits) - indexBits, 0, FERRY_OFFSET_BITS);
}

void MemoryPort::begin(FerryHost& host) {
  host_ = &host;
  handles_.clear();
}

uint64_t MemoryPort::designAddressOf(FerryAddress address) {
  uint64_t handle = address >> FERRY_OFFSET_BITS;
  if (addressBits_ >= 64 || handle == 0) return address;
  uint64_t index = std::ranges::find(handles_, handle) - handles_.begin();
  if (index == handles_.size()) handles_.push_back(handle);
  uint64_t offset = address & lowBits(FERRY_OFFSET_BITS);
  if (offset >> windowBits_ != 0) {
    throw KernelFault(
        fmt::format("the offset {} is beyond the reach of the design's {}-bit addresses", offset, addressBits_));
  }
  return (2 * index + 1) << windowBits_ | offset;
}

FerryAddress MemoryPort::hostAddressOf(uint64_t designAddress) const {
  if (addressBits_ >= 64) return designAddress;
  uint64_t window = designAddress >> windowBits_;
  if (window % 2 == 0 || window / 2 >= handles_.size()) {
    throw KernelFault(fmt::format(
        "the address {:#x} is out of bounds: it lies in no object. With {}-bit addresses the design reaches only the "
        "first {} bytes of each object that it is given",
        designAddress, addressBits_, uint64_t{1} << windowBits_));
  }
  return handles_[window / 2] << FERRY_OFFSET_BITS | (designAddress & lowBits(windowBits_));
}

FerryArray MemoryPort::describe(FerryAddress address) {
  FerryArray array = {};
  checked(host_->describe(host_, address, &array));
  return array;
}

}  // namespace ferry::hwbridge
