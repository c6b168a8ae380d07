// The devices that a resource manager shares out. docs/devices.md describes the file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hwbridge/manifest/input_error.h"
#include "hwbridge/manifest/profile.h"
#include "hwbridge/plugin/device.h"

namespace ferry::hwbridge {

struct DeviceDescription {
  // The emulated FPGA of a platform, which runs RTL and C models.
  static DeviceDescription emulating(const Profile& profile);

  // Loads the plug-in, and takes its word for the slots and the memory. Throws an InputError.
  void usePlugin(const std::filesystem::path& file, const Place& place);

  // Processes outnumber slots, since not all of them need one at a time.
  void divideMemory() { shareBytes = memoryBytes / (2 * slots); }

  std::string name;
  std::string description;
  uint64_t slots = 1;
  uint64_t memoryBytes = 0;
  uint64_t shareBytes = 0;  // The most that one process gets.
  std::string library;      // Canonical; empty for an emulated device.
  std::string address;
  FerryDevice plugin = {};
};

struct DeviceList {
  // Throws an InputError.
  static DeviceList read(const std::filesystem::path& file);

  std::vector<DeviceDescription> devices;
  uint64_t idleMillis = 1000;  // After which a process gives back a slot that it has not used.
};

}  // namespace ferry::hwbridge
