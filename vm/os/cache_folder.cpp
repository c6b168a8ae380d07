#include "vm/os/cache_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace ferry::os {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kAmpleBytes = 64 << 20;

struct Candidate {
  fs::path base;
  fs::path below;  // The folders that are made, and checked.
};

// Empty if the variable is not set.
fs::path folderNamedBy(const char* variable) {
  const char* value = std::getenv(variable);
  std::error_code ignored;
  return value == nullptr ? fs::path() : fs::absolute(value, ignored);
}

// A link counts only if it is this user's too, since its owner can point it elsewhere at any time.
bool isPrivateFolder(const fs::path& folder) {
  struct stat link = {};
  struct stat target = {};
  if (lstat(folder.c_str(), &link) != 0 || stat(folder.c_str(), &target) != 0) return false;
  bool isOwned = link.st_uid == geteuid() && target.st_uid == geteuid();
  // Where each user has a group of their own, the usual umask lets that group write.
  mode_t strangers = target.st_gid == getegid() ? S_IWOTH : S_IWOTH | S_IWGRP;
  return S_ISDIR(target.st_mode) && isOwned && (target.st_mode & strangers) == 0;
}

// Anybody may take a name in a temporary directory, so a name that is taken is passed over.
fs::path freeOrOwnName(const fs::path& temporary) {
  std::string name = fmt::format("ferry-cache-{}", geteuid());
  std::error_code ignored;
  for (int suffix = 1; fs::exists(fs::symlink_status(temporary / name, ignored)); suffix++) {
    if (isPrivateFolder(temporary / name)) break;
    name = fmt::format("ferry-cache-{}.{}", geteuid(), suffix);
  }
  return name;
}

std::vector<Candidate> candidatesFor(std::string_view name) {
  fs::path cacheHome = folderNamedBy("XDG_CACHE_HOME");
  std::error_code ignored;
  fs::create_directories(cacheHome, ignored);
  std::vector<Candidate> candidates = {{cacheHome, fs::path("ferry") / name},
                                       {folderNamedBy("HOME"), fs::path(".cache/ferry") / name}};
  for (const fs::path& temporary : std::vector<fs::path>{folderNamedBy("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"}) {
    candidates.push_back({temporary, freeOrOwnName(temporary) / name});
  }
  // A class path cannot name a folder with a colon, and nor can a makefile.
  std::erase_if(candidates, [](const Candidate& candidate) {
    return candidate.base.empty() || candidate.base.native().find(':') != std::string::npos;
  });
  return candidates;
}

bool makePrivately(const Candidate& candidate) {
  fs::path folder = candidate.base;
  for (const fs::path& part : candidate.below) {
    folder /= part;
    mkdir(folder.c_str(), S_IRWXU);
    if (!isPrivateFolder(folder)) return false;
  }
  return true;
}

// Zero if nothing can be written there. Only a write reveals a spent quota, which NFS reports as late as `close`.
uintmax_t roomIn(const fs::path& folder) {
  std::string probe = folder / "probe-XXXXXX";
  int descriptor = mkostemp(probe.data(), O_CLOEXEC);
  if (descriptor < 0) return 0;
  bool isWritten = write(descriptor, "", 1) == 1;
  bool isClosed = close(descriptor) == 0;
  unlink(probe.c_str());
  std::error_code error;
  fs::space_info space = fs::space(folder, error);
  if (!isWritten || !isClosed) return 0;
  // Some network and user-space file systems do not tell their size.
  return error || space.capacity == 0 ? kAmpleBytes : space.available;
}

}  // namespace

std::optional<fs::path> cacheFolder(std::string_view name) {
  std::optional<fs::path> roomiest;
  uintmax_t mostRoom = 0;
  for (const Candidate& candidate : candidatesFor(name)) {
    if (!makePrivately(candidate)) continue;
    fs::path folder = candidate.base / candidate.below;
    uintmax_t room = roomIn(folder);
    if (room >= kAmpleBytes) return folder;
    if (room > mostRoom) {
      roomiest = folder;
      mostRoom = room;
    }
  }
  return roomiest;
}

}  // namespace ferry::os
