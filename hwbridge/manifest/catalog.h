// Finds kernels by name. A kernel is a folder with a kernel.toml in it, and is named after the folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hwbridge/manifest/manifest.h"

namespace ferry::hwbridge {

// The folder above bin/vm. The build directory and an installed tree have the same shape.
std::filesystem::path installationRoot();

struct KernelChoice {
  Manifest manifest;
  Implementation implementation;

  // As the user would type it: "smith-waterman", "smith-waterman:model".
  std::string name() const;
};

class Catalog {
 public:
  // Searches the folders of `kernelPath` (between colons), the working directory, then the shipped kernels.
  // Throws an InputError if one of those folders does not exist.
  explicit Catalog(const std::string& kernelPath, const std::filesystem::path& root = installationRoot());

  // `name` may also be the path of a folder or a manifest, and may end in :rtl, :model, :plugin or :native.
  // Throws an InputError with the near match, or with what is wrong in the manifest.
  KernelChoice find(const std::string& name) const;
  // Of every kernel that no earlier one of its name hides.
  std::vector<std::filesystem::path> manifestFiles() const;

 private:
  std::vector<std::filesystem::path> folders_;
};

}  // namespace ferry::hwbridge
