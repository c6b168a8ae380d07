// How the master has the workers of a cluster do what it has done with its own FPGA.
#pragma once

#include "hwbridge/manifest/input_error.h"
#include "vm/remote/remote_call.h"

namespace ferry::hwbridge {

template <auto kFunction>
struct Refusable;

template <typename... Parameters, void (*kFunction)(vm::Thread&, Parameters...)>
struct Refusable<kFunction> {
  // The reason, or nothing.
  static std::string call(vm::Thread& thread, Parameters... values) {
    try {
      kFunction(thread, values...);
      return {};
    } catch (const InputError& error) {
      return error.what();
    }
  }
};

// Throws the first InputError, with its node's number. A worker may lack a kernel that the master has.
template <auto kFunction, typename... Arguments>
void onEachWorker(vm::Thread& thread, Arguments&&... arguments) {
  for (uint16_t node = 1; node < vm::nodeCount(); node++) {
    std::string refusal = vm::callOnNode<&Refusable<kFunction>::call>(thread, node, arguments...);
    if (!refusal.empty()) refuse("node {}: {}", node, refusal);
  }
}

}  // namespace ferry::hwbridge
