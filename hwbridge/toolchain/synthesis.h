// `vm kernel synth`: how much of an FPGA a kernel's RTL would take, according to Yosys. Nothing is placed or routed,
// so there is no clock rate.
#pragma once

#include <string>
#include <vector>

#include "hwbridge/manifest/manifest.h"

namespace ferry::hwbridge {

struct Resource {
  std::string name;
  uint64_t count = 0;
  std::vector<std::string> cells;  // Such as "12 LUT4".
};

// The default comes first.
std::vector<std::string> fpgaFamilies();

// Throws an InputError with what Yosys said.
std::vector<Resource> synthesise(const Manifest& manifest, const std::string& family);

}  // namespace ferry::hwbridge
