// Kernels that the JIT generates from a method's bytecode. Once its files are in a folder, one is like any other.
#pragma once

#include "hwbridge/manifest/catalog.h"
#include "vm/code/hardware_generator.h"

namespace ferry::hwbridge {

// What a name such as "generate:model:lanes=4" asks for.
struct GenerationOptions {
  static bool isNamedBy(std::string_view name);
  // Throws an InputError.
  static GenerationOptions parse(std::string_view name);

  Implementation implementation = Implementation::Rtl;
  std::optional<unsigned> lanes;
  double shareOfDevice = 0.25;
  std::optional<double> trialSeconds;  // Calls that begin later than this after the first run in Java.
};

// The method cannot be built.
class GenerationError : public InputError {
 public:
  explicit GenerationError(const vm::HardwareRefusal& refusal)
      : InputError(refusal.text), isTemporary(refusal.isTemporary) {}

  bool isTemporary;
};

struct GeneratedFiles {
  std::map<std::string, std::string> files;  // All of a kernel's folder, by name.
  std::string report;                        // Its size, and a line for each loop.
};

// For the run's platform. `arguments` are in a frame, or null. It may collect, and throws a GenerationError.
GeneratedFiles generateFiles(vm::Thread& thread, vm::Method& method, const vm::Slot* arguments,
                             const GenerationOptions& options, std::optional<double> allowedError);

// Puts the files in the cache, where equal kernels share a folder and so a build. Throws an InputError.
KernelChoice storeGenerated(vm::Thread& thread, const GeneratedFiles& generated, Implementation implementation);

}  // namespace ferry::hwbridge
