// The way from a design's buses to the host. A fault leaves it as a KernelFault.
//
// A design whose addresses are narrower than 64 bits cannot hold a handle. Its address space is cut into windows, and
// each object that it is given gets an odd one, so that running off either end of an object is still a fault.
#pragma once

#include <vector>

#include "hwbridge/device/host.h"

namespace ferry::hwbridge {

class MemoryPort {
 public:
  // For a design with addresses of so many bits, and registers for so many objects.
  void narrow(unsigned addressBits, size_t objects);
  void begin(FerryHost& host);

  // What the design is told in place of `address`.
  uint64_t designAddressOf(FerryAddress address);
  FerryAddress hostAddressOf(uint64_t designAddress) const;

  // Both return the cycle in which the last byte arrives.
  uint64_t read(const FerryBurst& burst, uint8_t* data) {
    return burst.cycle + checked(host_->read(host_, &burst, data));
  }
  uint64_t write(const FerryBurst& burst, const uint8_t* data, const uint8_t* strobes) {
    return burst.cycle + checked(host_->write(host_, &burst, data, strobes));
  }
  FerryArray describe(FerryAddress address);

 private:
  static uint64_t checked(int64_t reply) {
    if (reply == FERRY_FAULT) throw KernelFault("the host refused an access");  // It has the true reason.
    return reply;
  }

  FerryHost* host_ = nullptr;
  unsigned addressBits_ = 64;
  unsigned windowBits_ = 0;
  std::vector<uint64_t> handles_;
};

}  // namespace ferry::hwbridge
