#include "vm/code/hardware_generator.h"

#include <dlfcn.h>

#include "vm/runtime/runtime.h"

namespace ferry::vm {

HardwareResult generateHardware(Thread& thread, const HardwareRequest& request) {
  void* library = dlopen(runtime().options.rtlLibraryPath.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* generate = library != nullptr ? dlsym(library, "ferryGenerateHardware") : nullptr;
  if (generate == nullptr) return HardwareRefusal{std::string("the generator did not load: ") + dlerror()};
  HardwareResult result;
  reinterpret_cast<decltype(&ferryGenerateHardware)>(generate)(thread, request, result);
  return result;
}

// FNV-1a. The suffix of a hidden class's name differs from run to run.
uint32_t kernelTagOf(const Class& type) {
  uint32_t hash = 2166136261U;
  for (unsigned char letter : std::string_view(type.name).substr(0, type.name.find('+'))) {
    hash = (hash ^ letter) * 16777619U;
  }
  return hash;
}

}  // namespace ferry::vm
