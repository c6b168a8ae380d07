// Copies an array to and from a memory in a design's AXI4-Lite slave, a word at a time, as a driver would.
#pragma once

#include "hwbridge/bus/control_port.h"

namespace ferry::hwbridge {

class SlaveMemoryCopier {
 public:
  // Throws an InputError if the slave's addresses do not reach all of the memory.
  SlaveMemoryCopier(const SlaveMemory& memory, Bench& bench, ControlPort& control);

  // Before the design starts. Throws a KernelFault if the array does not suit the memory.
  void begin(FerryAddress array, uint64_t length);
  // When it is done. Returns the cycle by which the array has arrived.
  uint64_t finish();

 private:
  void check(const FerryArray& array, uint64_t length) const;

  const SlaveMemory& memory_;
  Bench& bench_;
  ControlPort& control_;
  FerryAddress address_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace ferry::hwbridge
