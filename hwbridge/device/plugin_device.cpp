#include <dlfcn.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "hwbridge/device/devices.h"

namespace ferry::hwbridge {

void* findSymbol(const std::filesystem::path& library, const char* symbol) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) refuse("cannot load {}", dlerror());
  void* found = dlsym(handle, symbol);
  // dlsym also searches what the library depends on, and would take a misspelt function from the C library.
  Dl_info owner;
  if (found == nullptr || dladdr(found, &owner) == 0) return nullptr;
  std::error_code ignored;
  return std::filesystem::equivalent(owner.dli_fname, library, ignored) ? found : nullptr;
}

FerryDevice loadPlugin(const std::filesystem::path& library, const Place& place) {
  std::string name = library.filename();
  auto* describe = reinterpret_cast<decltype(&ferry_device)>(findSymbol(library, "ferry_device"));
  const FerryDevice* given = describe != nullptr ? describe() : nullptr;
  if (given == nullptr) place.refuse("{} is not a device plug-in: it has no ferry_device() that gives a device", name);
  if (given->version < 1 || given->version > FERRY_DEVICE_VERSION) {
    place.refuse("{} is for version {} of the device interface, and this Ferry has versions 1 to {}; compile it again",
                 name, given->version, FERRY_DEVICE_VERSION);
  }
  FerryDevice device = {};
  std::memcpy(&device, given,
              std::min(given->size, given->version == 1 ? offsetof(FerryDevice, deviceInfo) : sizeof device));

  std::vector<std::string_view> missing;
  auto require = [&](bool isThere, std::string_view member) {
    if (!isThere) missing.push_back(member);
  };
  require(FERRY_HAS(given, FerryDevice, close), "size");
  require(device.open, "open");
  require(device.close, "close");
  require(device.run || device.start, "run");
  if (device.run == nullptr && device.start != nullptr) {
    require(device.begin, "begin");
    require(device.putConstant, "putConstant");
    require(device.getConstant, "getConstant");
    require(device.transferStart, "transferStart");
    require(device.poll, "poll");
    require(device.clear, "clear");
    require(device.freeBuffer || !device.allocateBuffer, "freeBuffer");
  }
  if (!missing.empty()) place.refuse("{} leaves `{}` of its FerryDevice unset", name, fmt::join(missing, "`, `"));
  return device;
}

int64_t writeArray(FerryHost& host, FerryAddress array, const void* data, uint64_t bytes, uint64_t cycle,
                   const uint8_t* strobes) {
  constexpr uint64_t kBurstBytes = 4096;
  int64_t wait = 0;
  for (uint64_t done = 0; done < bytes; done += kBurstBytes) {
    FerryBurst burst{array + done, static_cast<uint32_t>(std::min(kBurstBytes, bytes - done)), 0, cycle};
    int64_t cycles =
        host.write(&host, &burst, static_cast<const char*>(data) + done, strobes != nullptr ? strobes + done : nullptr);
    if (cycles == FERRY_FAULT) return FERRY_FAULT;
    wait = std::max(wait, cycles);
  }
  return wait;
}

}  // namespace ferry::hwbridge
