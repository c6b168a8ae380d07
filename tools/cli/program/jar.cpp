#include "tools/cli/program/jar.h"

#include <minizip/unzip.h>
#include <strings.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "tools/cli/support/failure.h"
#include "tools/cli/support/files.h"

namespace ferry::tools {
namespace {

constexpr std::string_view kVersions = "META-INF/versions/";
constexpr int kOldestVersionedRelease = 8;
constexpr int kThisRelease = 17;

bool isForLaterRelease(const std::string& entryName) {
  return entryName.starts_with(kVersions) && std::strtol(&entryName[kVersions.size()], nullptr, 10) > kThisRelease;
}

}  // namespace

Jar::Jar(const std::string& path) : path_(path), archive_(unzOpen64(path.c_str()), unzClose) {
  if (archive_ != nullptr) return;
  if (access(path.c_str(), R_OK) != 0) {
    failToStart("cannot read the jar {}: {}; check the path", path, std::strerror(errno));
  }
  failToStart("{} is not a jar, or is cut short; build or copy it again", path);
}

void Jar::forEachClass(const ClassVisitor& visit) {
  std::vector<char> buffer(UINT16_MAX + 1);
  int status = unzGoToFirstFile(archive_.get());
  for (; status == UNZ_OK; status = unzGoToNextFile(archive_.get())) {
    unzGetCurrentFileInfo64(archive_.get(), nullptr, buffer.data(), buffer.size(), nullptr, 0, nullptr, 0);
    std::string name = buffer.data();
    if (name.ends_with(".class") && !isForLaterRelease(name)) visit(name, readCurrentEntry(name));
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) failToStart("the index of {} is damaged; build or copy it again", path_);
}

std::optional<std::vector<uint8_t>> Jar::read(const std::string& name) {
  constexpr int kCaseSensitive = 1;
  if (unzLocateFile(archive_.get(), name.c_str(), kCaseSensitive) != UNZ_OK) return std::nullopt;
  return readCurrentEntry(name);
}

std::optional<std::vector<uint8_t>> Jar::readForThisRelease(const std::string& name) {
  if (strcasecmp(manifestAttribute("Multi-Release").c_str(), "true") == 0) {
    for (int release = kThisRelease; release >= kOldestVersionedRelease; release--) {
      if (auto bytes = read(fmt::format("{}{}/{}", kVersions, release, name))) return bytes;
    }
  }
  return read(name);
}

std::string Jar::manifestAttribute(const std::string& name) {
  std::vector<uint8_t> manifest = read("META-INF/MANIFEST.MF").value_or(std::vector<uint8_t>());
  std::erase(manifest, '\r');
  std::istringstream lines(std::string(manifest.begin(), manifest.end()));
  std::string start = name + ": ";
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    if (strncasecmp(line.c_str(), start.c_str(), start.size()) == 0) return line.substr(start.size());
  }
  return "";
}

std::vector<uint8_t> Jar::readCurrentEntry(const std::string& name) {
  unz_file_info64 entry{};
  unzGetCurrentFileInfo64(archive_.get(), &entry, nullptr, 0, nullptr, 0, nullptr, 0);
  if (entry.uncompressed_size > kLargestInputBytes) {
    failToStart("{} in {} is larger than the limit of {} MiB", name, path_, kLargestInputBytes >> 20);
  }
  std::vector<uint8_t> bytes(entry.uncompressed_size);
  // Closing the entry checks its checksum.
  if (unzOpenCurrentFile(archive_.get()) != UNZ_OK ||
      (!bytes.empty() && unzReadCurrentFile(archive_.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) ||
      unzCloseCurrentFile(archive_.get()) != UNZ_OK) {
    failToStart("{} in {} is damaged; build or copy the jar again", name, path_);
  }
  return bytes;
}

}  // namespace ferry::tools
