// Turns a kernel's sources into a shared library, or finds that library in the cache.
// Each function throws an InputError with what the compilers said.
#pragma once

#include <filesystem>
#include <string>

#include "hwbridge/manifest/manifest.h"

namespace ferry::hwbridge {

struct BuiltKernel {
  std::filesystem::path folder;

  std::filesystem::path library() const { return folder / "kernel.so"; }
  std::filesystem::path warnings() const { return folder / "warnings.txt"; }
  // It exists for RTL that could harm the process that runs it.
  std::filesystem::path hazardMark() const { return folder / "hazardous"; }
};

// `root` is the installation's.
BuiltKernel buildModel(const Manifest& manifest, const std::filesystem::path& root);
BuiltKernel buildNative(const Manifest& manifest, const std::filesystem::path& root);
BuiltKernel buildRtl(const Manifest& manifest, const std::filesystem::path& root, bool withWaves);

}  // namespace ferry::hwbridge
