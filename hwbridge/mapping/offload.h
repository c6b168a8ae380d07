// One kernel standing in for one method.
//
// Invariant: a call has all of the kernel's effects or none of them. If none, the Java body runs, and that is reported.
#pragma once

#include <atomic>

#include "hwbridge/device/kernel.h"
#include "hwbridge/mapping/inputs.h"
#include "hwbridge/model/slots.h"
#include "hwbridge/settings.h"
#include "vm/runtime/calls.h"

namespace ferry::hwbridge {

// Says each text once, and only the first few about a method.
void warn(const vm::Method& method, const std::string& text);
// Counts a call that was meant for a kernel and runs in Java, and warns of it.
void reportFallback(const vm::Method& method, std::string_view kernel, const std::string& reason);
// What --stats says in words about all the offloads.
void reportOffloads();
uint64_t kernelCalls();

bool fits(const Manifest& manifest, const vm::Method& method);

class Offload {
 public:
  struct Order {
    std::string_view why;  // For the trace.
    bool isTrial;          // The Java body runs too, on the clock, and its effects are the ones that stand.
  };

  // In modelled time.
  struct Report {
    double seconds = 0;                 // With the Java body's, after a fault.
    std::optional<double> javaSeconds;  // If the two were compared.
    bool differs = false;
    bool lackedSlot = false;
  };

  // Builds the kernel, with the thread blocked meanwhile. It must fit the method. Throws an InputError.
  // An offload lives as long as the process, since a call may be in flight whenever a method is mapped anew.
  static Offload& create(vm::Thread& thread, vm::Method& method, const KernelChoice& choice, const Settings& settings,
                         PlacementPolicy& policy);

  const std::string& kernelName() const { return kernelName_; }
  const KernelIdentity& identity() const { return identity_; }
  const Capabilities& capabilities() const { return kernel_->choice().manifest.capabilities; }
  bool isNative() const { return isNative_; }
  // By the manifest's capabilities.
  double leastSeconds(uint64_t bytes) const;

  // As vm::Dispatcher::dispatch. It takes the slot unless the caller has.
  vm::Slot call(vm::Thread& thread, vm::Slot* arguments, Order order, SlotUse& slot, Report& report);

  std::string describeCounts() const;
  // Empty unless calls were verified.
  std::string describeSpeedUp() const;

 private:
  struct Call {
    vm::Thread& thread;
    const vm::Slot* arguments;
    Order order;
    SlotUse& slot;
    Report& report;
  };

  Offload(vm::Thread& thread, vm::Method& method, const KernelChoice& choice, const Settings& settings,
          PlacementPolicy& policy);
  // These three throw a KernelFault.
  vm::Value callKernel(const Call& call);
  uint64_t run(const Call& call, HeldObjects& objects);
  vm::Value verify(const Call& call, HeldObjects& objects, uint64_t kernelResult);
  double secondsFor(double cycles) const;
  vm::Value callBody(vm::Thread& thread, const vm::Slot* arguments);

  vm::Method& method_;
  bool isNative_;
  PlacementPolicy noPolicy_;  // What a native library touches is not drawn to the FPGA.
  PlacementPolicy& policy_;
  bool verifies_;
  std::string kernelName_;
  KernelIdentity identity_;
  BoundInputs inputs_;
  vm::Class& resultType_;
  std::optional<Kernel> kernel_;
  std::atomic<uint64_t> reconfigurations_ = 0;
  std::atomic<uint64_t> calls_ = 0;
  std::atomic<uint64_t> fallbacks_ = 0;
  std::atomic<double> seconds_ = 0;
  // Of the calls that were verified.
  std::atomic<double> kernelSeconds_ = 0;
  std::atomic<double> javaSeconds_ = 0;
};

}  // namespace ferry::hwbridge
