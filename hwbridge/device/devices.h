// The devices that come with Ferry. They stand behind the same C interface as anyone else's.
#pragma once

#include <cstdio>
#include <exception>
#include <filesystem>

#include "hwbridge/kernel/manifest.h"
#include "hwbridge/plugin/device.h"

namespace ferry::hwbridge {

const FerryDevice& modelDevice();
const FerryDevice& rtlDevice();
// Throws an InputError if the library is no plug-in, or one of another version.
const FerryDevice& pluginDevice(const Manifest& manifest);

// Null if the library lacks the symbol; throws an InputError if it cannot be loaded. Libraries are never unloaded.
void* findSymbol(const std::filesystem::path& library, const char* symbol);

// The C interface over a class with a constructor from a FerryKernel, which may throw, and `void run(FerryCall&)`.
template <typename Instance>
constexpr FerryDevice deviceOf(const char* name) {
  auto open = [](const FerryKernel* kernel, char* error, size_t errorBytes) -> FerryInstance* {
    try {
      return reinterpret_cast<FerryInstance*>(new Instance(*kernel));
    } catch (const std::exception& failure) {
      std::snprintf(error, errorBytes, "%s", failure.what());
      return nullptr;
    }
  };
  auto run = [](FerryInstance* instance, FerryCall* call) { reinterpret_cast<Instance*>(instance)->run(*call); };
  auto close = [](FerryInstance* instance) { delete reinterpret_cast<Instance*>(instance); };
  return {sizeof(FerryDevice), FERRY_DEVICE_VERSION, name, open, run, close};
}

}  // namespace ferry::hwbridge
