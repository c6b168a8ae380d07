// What a kernel's call needs from the VM. The MMU implements it; <ferry/device.h> explains addresses and bursts.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "hwbridge/plugin/device.h"
#include "vm/classfile/descriptor.h"

namespace ferry::hwbridge {

// Ends a call, so that the Java body runs instead. The reason completes "the kernel faulted: ...".
class KernelFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Handles from here up name scratch memory, and never reach a Host.
constexpr uint64_t kFirstScratchHandle = 0xFF0000;
// A burst at this cycle takes no time, and is not counted as traffic.
constexpr uint64_t kUntimedCycle = UINT64_MAX;

// Every function runs on the calling thread, may block, and may throw a KernelFault.
class Host {
 public:
  // These three return the cycles from `burst.cycle` until the last byte has arrived.
  virtual uint64_t read(const FerryBurst& burst, void* data) = 0;
  virtual uint64_t write(const FerryBurst& burst, const void* data, const uint8_t* strobes) = 0;
  // Only times a burst to scratch memory, which lies in FPGA memory but outside the heap.
  virtual uint64_t timeScratchBurst(const FerryBurst& burst) = 0;

  // A whole array of primitives, at an address that stays until the call ends. Returns cycles as above.
  virtual uint64_t expose(FerryAddress array, uint64_t cycle, const void*& data) = 0;

  virtual FerryArray describe(FerryAddress array) = 0;
  // A zeroed array of primitives, which the kernel fills and the method returns.
  virtual FerryAddress newArray(vm::BasicType elementType, int32_t length) = 0;
  // A native function, whose accesses nothing can check, is about to run. It has copies of the arrays that it writes.
  virtual void beforeNativeFunction() {}

 protected:
  ~Host() = default;
};

}  // namespace ferry::hwbridge
