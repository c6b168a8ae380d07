// What the command line says about the FPGA.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace ferry::hwbridge {

enum class Placement : uint8_t { Hints, Held, Cost };

struct Settings {
  std::string platform;                      // Empty if no FPGA is attached.
  std::vector<std::string> platformChanges;  // Each KEY=NUMBER.
  std::vector<std::string> mappings;         // Each Class.method=KERNEL.
  std::string requirementsFile;
  std::string manager;  // A socket, "none", or empty for the usual one.
  std::string program;  // As `vm ctl` lists it.
  Placement placement = Placement::Hints;
  std::vector<std::string> preferences;  // Each Class.method:ARGUMENT or Class.field.
  std::string kernelPath;
  bool verifiesKernels = false;
  std::string wavesFile;
  // The dotted names of the classes on the class path. Asked only for a name that is not a class's full one.
  std::function<std::vector<std::string>()> listClasses;
};

}  // namespace ferry::hwbridge
