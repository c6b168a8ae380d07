// Runs the Java body after a kernel, and judges the kernel by it.
//
// Invariant: the kernel's writes are still in their buffers, and the body runs exactly once, on the real heap. So the
// program has Java's result, exception and side effects whatever the verdict, and whatever the comparison overlooks.
// Only a method that states the error it accepts gets the kernel's numbers, and only if they are within it.
#pragma once

#include "hwbridge/kernel/manifest.h"
#include "hwbridge/mapping/static_uses.h"
#include "hwbridge/mmu/held_objects.h"
#include "hwbridge/settings.h"

namespace ferry::hwbridge {

// Of a kernel that has ended without a fault.
struct KernelRun {
  uint64_t result;  // Encoded as for a device.
  uint64_t accessedBytes;
};

struct CallToCheck {
  vm::Method& method;
  const vm::Slot* arguments;  // In a frame.
  const Manifest& manifest;
  const StaticUses& statics;
  Checking checking;
  std::optional<double> requiredError;
};

enum class Verdict : uint8_t {
  Agrees,
  Differs,
  Inconclusive,  // Something has changed that the kernel did not write, but another thread may have.
  Unfit,         // They differ, but so might a correct kernel in this call.
};

struct CheckedCall {
  vm::Value result;  // It means nothing if an exception is pending.
  Verdict verdict;
  std::string reason;
};

CheckedCall checkCall(vm::Thread& thread, const CallToCheck& call, HeldObjects& objects, const KernelRun& run);

}  // namespace ferry::hwbridge
