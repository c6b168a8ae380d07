// One kernel standing in for one method.
//
// Invariant: a call has all of the kernel's effects or none of them. If none, the Java body runs, and that is reported.
#pragma once

#include <atomic>

#include "hwbridge/device/kernel.h"
#include "hwbridge/mapping/inputs.h"
#include "hwbridge/settings.h"
#include "vm/runtime/calls.h"

namespace ferry::hwbridge {

// Counts a call that was meant for a kernel and runs in Java, and warns of it.
void reportFallback(const vm::Method& method, std::string_view kernel, const std::string& reason);
// What --stats says in words about all the offloads.
void reportOffloads();
uint64_t kernelCalls();

bool fits(const Manifest& manifest, const vm::Method& method);

class Offload {
 public:
  // Builds the kernel, with the thread blocked meanwhile. It must fit the method. Throws an InputError.
  // An offload lives as long as the process, since a call may be in flight whenever a method is mapped anew.
  static Offload& create(vm::Thread& thread, vm::Method& method, const KernelChoice& choice, const Settings& settings,
                         PlacementPolicy& policy);

  const std::string& kernelName() const { return kernelName_; }
  // As vm::Dispatcher::dispatch. `why` is for the trace.
  vm::Slot call(vm::Thread& thread, vm::Slot* arguments, std::string_view why);

  // Empty unless calls were verified.
  std::string describeSpeedUp() const;

 private:
  struct Run {
    uint64_t result;
    double seconds;
  };

  Offload(vm::Thread& thread, vm::Method& method, const KernelChoice& choice, const Settings& settings,
          PlacementPolicy& policy);
  // These three throw a KernelFault.
  vm::Value callKernel(vm::Thread& thread, const vm::Slot* arguments, std::string_view why);
  Run run(vm::Thread& thread, const vm::Slot* arguments, HeldObjects& objects, std::string_view why);
  vm::Value verify(vm::Thread& thread, const vm::Slot* arguments, HeldObjects& objects, const Run& run);
  vm::Value callBody(vm::Thread& thread, const vm::Slot* arguments);

  vm::Method& method_;
  PlacementPolicy& policy_;
  bool verifies_;
  std::string kernelName_;
  BoundInputs inputs_;
  vm::Class& resultType_;
  std::optional<Kernel> kernel_;
  std::atomic<uint64_t> reconfigurations_ = 0;
  // Of the calls that were verified.
  std::atomic<double> kernelSeconds_ = 0;
  std::atomic<double> javaSeconds_ = 0;
};

}  // namespace ferry::hwbridge
