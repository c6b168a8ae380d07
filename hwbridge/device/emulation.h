// What runs inside an emulator: one instance of a kernel's RTL, or of its C model.
#pragma once

#include <memory>

#include "hwbridge/device/mailbox.h"

namespace ferry::hwbridge {

class Emulation {
 public:
  virtual ~Emulation() = default;

  // As FerryDevice::run.
  virtual void run(FerryCall& call) = 0;
  // Any thread may call it, also during a call.
  virtual void flushWaves() {}
};

// Both throw an InputError. RTL makes progress with each cycle, and a model with each cycle that it waits or spends.
std::unique_ptr<Emulation> emulateRtl(const FerryKernel& kernel, Progress& progress);
std::unique_ptr<Emulation> emulateModel(const FerryKernel& kernel, Progress& progress);

}  // namespace ferry::hwbridge
