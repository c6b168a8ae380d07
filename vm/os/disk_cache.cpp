#include "vm/os/disk_cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>

#include "vm/os/cache_folder.h"
#include "vm/os/files.h"

namespace ferry::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void failToUse(const DiskCache& cache, const fs::path& folder, std::string_view reason) {
  throw FileError(fmt::format("cannot use {} at {}: {}; set XDG_CACHE_HOME to a writable directory", cache.description,
                              folder.string(), reason));
}

}  // namespace

void useCacheEntry(const DiskCache& cache, std::string_view key, const std::function<void(const fs::path&)>& use) {
  std::optional<fs::path> folder = cacheFolder(cache.folderName);
  if (!folder) failToUse(cache, "~/.cache", "neither it nor a temporary directory can be written");
  try {
    fs::path entry = *folder / digestOf(key);
    fs::create_directories(entry);
    FolderLock lock(entry);
    lock.acquire();
    use(entry);
  } catch (const fs::filesystem_error& error) {
    failToUse(cache, *folder, error.code().message());
  }
}

std::string digestOf(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>()(text)); }

// NFS grants an exclusive lock only on a file that is open for writing, which a folder cannot be.
FolderLock::FolderLock(const fs::path& folder)
    : file_(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (!file_.isOpen())
    throw fs::filesystem_error("cannot lock", folder, std::error_code(errno, std::generic_category()));
}

void FolderLock::acquire() const { TEMP_FAILURE_RETRY(flock(file_.get(), LOCK_EX)); }

bool FolderLock::tryAcquire() const { return flock(file_.get(), LOCK_EX | LOCK_NB) == 0; }

void FolderLock::shareUntilExit() { flock(file_.release(), LOCK_SH); }

}  // namespace ferry::os
