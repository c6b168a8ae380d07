// Answers the system tasks of a running design: prints for it, finds its data files, and says which assertions count.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "hwbridge/device/runaway.h"
#include "hwbridge/manifest/manifest.h"
#include "hwbridge/toolchain/support/simulation.h"

namespace ferry::hwbridge {

class DesignEnvironment final : public SimulationEnvironment {
 public:
  explicit DesignEnvironment(const Manifest& manifest);

  void beginCall() { printLimit_.beginCall(); }
  // Until a reset has acted, a design's state is none that it was written for, and its assertions mean nothing. Those
  // in initial blocks still count, since they check parameters.
  void setResetting(bool isResetting) { isResetting_ = isResetting; }

  // Throws a Runaway at a flood.
  void print(const char* text) override;
  // Throws a KernelFault if several of the sources' folders have different files of that name, or a memory
  // image is empty.
  FILE* openToRead(const char* path, bool mayBeForReadmem) override;
  bool excuses(const char* file, int line) override;

 private:
  std::filesystem::path find(const std::filesystem::path& name) const;

  std::filesystem::path manifestFolder_;
  std::vector<std::string> sourceFolders_;
  PrintLimit printLimit_;
  bool isResetting_ = false;
  std::map<std::pair<std::string, int>, bool> isInitial_;  // By file and line.
};

}  // namespace ferry::hwbridge
