// One instance of a kernel's RTL or of its C model, and the two ways to keep it from harming the VM.
#pragma once

#include <memory>

#include "hwbridge/device/devices.h"
#include "hwbridge/device/runaway.h"

namespace ferry::hwbridge {

class Emulation {
 public:
  virtual ~Emulation() = default;

  // As FerryDevice::run, but it may throw a Runaway.
  virtual void run(FerryCall& call) = 0;
  // Any thread may call it, also during a call.
  virtual void flushWaves() {}
};

// Both throw an InputError.
std::unique_ptr<Emulation> emulateRtl(const FerryKernel& kernel, const std::optional<StressSettings>& stress,
                                      Progress& progress);
std::unique_ptr<Emulation> emulateModel(const FerryKernel& kernel, Progress& progress);

// Thrown when a kernel has gone without a step for that long.
struct Hang {
  std::chrono::milliseconds waited;
};

class ContainedEmulation {
 public:
  virtual ~ContainedEmulation() = default;

  // As FerryDevice::run, but it may throw a Hang, a Runaway or a KernelFault. It takes no call after that.
  virtual void run(FerryCall& call, Patience patience) = 0;
};

// Both throw as `run` does, or an InputError.

// Only for RTL that can do no worse than loop or print, and for a trusted model. Its accesses to memory are plain
// calls.
std::unique_ptr<ContainedEmulation> emulateInThread(const OwnKernel& kernel, Implementation implementation);
// In a child process, which is asked to open the kernel within `patience`.
std::unique_ptr<ContainedEmulation> emulateInProcess(const OwnKernel& kernel, Implementation implementation,
                                                     Patience patience);

}  // namespace ferry::hwbridge
