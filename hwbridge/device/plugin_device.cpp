#include <dlfcn.h>

#include "hwbridge/device/devices.h"

namespace ferry::hwbridge {

void* findSymbol(const std::filesystem::path& library, const char* symbol) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) refuse("cannot load {}", dlerror());
  void* found = dlsym(handle, symbol);
  // dlsym also searches what the library depends on, and would take a misspelt function from the C library.
  Dl_info owner;
  return found != nullptr && dladdr(found, &owner) != 0 && std::filesystem::equivalent(owner.dli_fname, library)
             ? found
             : nullptr;
}

const FerryDevice& pluginDevice(const Manifest& manifest) {
  const auto& [library, place] = manifest.plugin->library;
  auto* describe = reinterpret_cast<decltype(&ferry_device)>(findSymbol(manifest.folder() / library, "ferry_device"));
  const FerryDevice* device = describe != nullptr ? describe() : nullptr;
  if (device == nullptr)
    place.refuse("{} is not a device plug-in: it has no ferry_device() that gives a device", library);
  if (device->version != FERRY_DEVICE_VERSION) {
    place.refuse("{} is for version {} of the device interface, and this Ferry has version {}; compile it again",
                 library, device->version, FERRY_DEVICE_VERSION);
  }
  if (!FERRY_HAS(device, FerryDevice, close) || !device->open || !device->run || !device->close) {
    place.refuse("{} leaves `size`, `open`, `run` or `close` of its FerryDevice unset", library);
  }
  return *device;
}

}  // namespace ferry::hwbridge
