// A kernel that is ready to be called: built, and opened on its device.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hwbridge/device/host.h"
#include "hwbridge/kernel/catalog.h"

namespace ferry::hwbridge {

struct KernelSettings {
  std::string wavesFile;  // FST if it ends in .fst, else VCD. Calls then take turns. Only RTL has waves.
  std::filesystem::path root = installationRoot();
};

struct CallOutcome {
  std::optional<std::string> fault;
  uint64_t result = 0;  // Encoded like an input. The host must check a reference.
  uint64_t cycles = 0;  // From start to done, waits for memory included; up to the fault, if there was one.
};

class Kernel {
 public:
  // Builds the kernel unless the cache has it, which takes seconds. `inputTypes` has the type of each of the
  // manifest's inputs for the method at hand. Throws an InputError.
  Kernel(KernelChoice choice, std::vector<vm::BasicType> inputTypes, const KernelSettings& settings);
  ~Kernel();

  const KernelChoice& choice() const;

  // Thread-safe: calls that overlap get an instance each. It may block, so the caller must not hold up a collection.
  CallOutcome call(std::span<const uint64_t> inputs, Host& host);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ferry::hwbridge
