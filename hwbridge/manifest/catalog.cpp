#include "hwbridge/manifest/catalog.h"

#include <algorithm>
#include <map>
#include <sstream>

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifestName = "kernel.toml";

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string kernelName(const fs::path& manifestFile) {
  return fs::absolute(manifestFile).lexically_normal().parent_path().filename();
}

fs::path manifestFileOf(const std::string& name, const Catalog& catalog) {
  if (name.ends_with(".toml")) return name;
  if (name.find('/') != std::string::npos || name == ".") return fs::path(name) / kManifestName;
  std::vector<std::string> names;
  for (const fs::path& file : catalog.manifestFiles()) {
    names.push_back(kernelName(file));
    if (names.back() == name) return file;
  }
  refuse("there is no kernel `{}` on the --kernel-path, in the working directory or among those shipped{}", name,
         suggestion(name, names));
}

}  // namespace

fs::path installationRoot() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

std::string KernelChoice::name() const {
  return manifest.name + (implementation == manifest.implementations().front() ? "" : ":" + nameOf(implementation));
}

Catalog::Catalog(const std::string& kernelPath, const fs::path& root) {
  std::istringstream entries(kernelPath);
  for (std::string folder; std::getline(entries, folder, ':');) {
    if (folder.empty()) continue;
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored)) refuse("--kernel-path names {}, which is not a folder", folder);
    folders_.emplace_back(folder);
  }
  folders_.emplace_back(".");
  folders_.push_back(root / "share/ferry/kernels");
}

KernelChoice Catalog::find(const std::string& name) const {
  size_t colon = name.rfind(':');
  if (name.find('/', colon) != std::string::npos) colon = std::string::npos;
  Manifest manifest = Manifest::read(manifestFileOf(name.substr(0, colon), *this));
  std::vector<std::string> names;
  for (Implementation implementation : manifest.implementations()) {
    names.push_back(nameOf(implementation));
    if (colon == std::string::npos || names.back() == name.substr(colon + 1))
      return {std::move(manifest), implementation};
  }
  refuse("{} has no [{}]{}", manifest.file.string(), name.substr(colon + 1), suggestion(name.substr(colon + 1), names));
}

std::vector<fs::path> Catalog::manifestFiles() const {
  std::map<std::string, fs::path> byName;
  auto consider = [&](const fs::path& folder) {
    fs::path file = folder / kManifestName;
    if (isFile(file))
      byName.emplace(kernelName(file), file.native().starts_with("./") ? file.native().substr(2) : file.native());
  };
  for (const fs::path& folder : folders_) {
    consider(folder);
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) consider(entry.path());
  }
  std::vector<fs::path> files;
  files.reserve(byName.size());
  for (const auto& [name, file] : byName) files.push_back(file);
  return files;
}

}  // namespace ferry::hwbridge
