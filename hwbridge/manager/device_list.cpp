#include "hwbridge/manager/device_list.h"

#include <algorithm>

#include "hwbridge/device/devices.h"
#include "hwbridge/manifest/toml_value.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

constexpr int kSchema = 1;
constexpr int kMiBShift = 20;
constexpr int64_t kMostSlots = 4096;

DeviceDescription readDevice(const TomlValue& table, const fs::path& folder) {
  table.allowOnly({"name", "platform", "plugin", "address", "slots", "memory_mib", "share_mib"});
  std::optional<TomlValue> platform = table.find("platform");
  std::optional<TomlValue> plugin = table.find("plugin");
  if (platform.has_value() == plugin.has_value()) {
    table.place().refuse("a device needs either a `platform` to emulate or the `plugin` of a board");
  }
  DeviceDescription device;
  if (platform) {
    std::string name = platform->asString();
    try {
      device = DeviceDescription::emulating(Profile::read(name.ends_with(".toml") ? (folder / name).string() : name));
    } catch (const InputError& error) {
      platform->place().refuse("{}", error.what());
    }
  } else {
    if (auto address = table.find("address")) device.address = address->asString();
    device.usePlugin(folder / plugin->asString(), plugin->place());
  }
  device.name = table.get("name").asString();
  if (device.name.empty()) table.get("name").place().refuse("`name` is empty");
  if (auto slots = table.find("slots")) device.slots = slots->asInteger(1, kMostSlots);
  if (auto memory = table.find("memory_mib")) device.memoryBytes = memory->asInteger(0, INT32_MAX) << kMiBShift;
  device.divideMemory();
  if (auto share = table.find("share_mib")) device.shareBytes = share->asInteger(0, INT32_MAX) << kMiBShift;
  return device;
}

}  // namespace

DeviceDescription DeviceDescription::emulating(const Profile& profile) {
  DeviceDescription device;
  device.name = profile.name;
  device.description = "emulated";
  device.slots = static_cast<uint64_t>(profile.slots);
  device.shareBytes = device.memoryBytes = static_cast<uint64_t>(profile.fpgaMemoryBytes);
  return device;
}

void DeviceDescription::usePlugin(const fs::path& file, const Place& place) {
  std::error_code error;
  library = fs::canonical(file, error);
  if (error) place.refuse("cannot find the plug-in {}: {}", file.string(), error.message());
  plugin = loadPlugin(library, place);
  FerryDeviceInfo info{sizeof info, 0, 0, {}};
  if (plugin.deviceInfo != nullptr && plugin.deviceInfo(address.c_str(), &info) != FERRY_OK) {
    place.refuse("{} finds no working board at `{}`", file.filename().string(), address);
  }
  info.description[sizeof info.description - 1] = 0;
  description = *info.description != 0 || plugin.name == nullptr ? info.description : plugin.name;
  if (info.slots != 0) slots = std::min<uint64_t>(info.slots, kMostSlots);
  memoryBytes = info.memoryBytes;
}

DeviceList DeviceList::read(const fs::path& file) {
  TomlValue root = TomlValue::read(file);
  root.requireSchema(kSchema);
  root.allowOnly({"schema", "idle_ms", "device"});
  DeviceList list;
  if (auto idle = root.find("idle_ms")) list.idleMillis = idle->asInteger(1, INT32_MAX);
  for (const TomlValue& table : root.get("device").asList()) {
    DeviceDescription device = readDevice(table, fs::absolute(file).parent_path());
    if (std::ranges::count(list.devices, device.name, &DeviceDescription::name) != 0) {
      table.get("name").place().refuse("two devices are called `{}`", device.name);
    }
    list.devices.push_back(std::move(device));
  }
  if (list.devices.empty()) root.get("device").place().refuse("`device` lists none");
  return list;
}

}  // namespace ferry::hwbridge
