#include "hwbridge/toolchain/build_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <sstream>

#include "hwbridge/manifest/input_error.h"
#include "hwbridge/toolchain/tool.h"
#include "vm/os/files.h"
#include "vm/support/cache_folder.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

// Changes with the layout of an entry.
constexpr std::string_view kCacheName = "kernels-1";

[[noreturn]] void refuseCache(const fs::path& folder, const std::string& reason) {
  refuse("cannot use the kernel cache at {}: {}; set XDG_CACHE_HOME to a writable directory", folder.string(), reason);
}

std::string digestOf(const std::string& text) { return fmt::format("{:016x}", std::hash<std::string>()(text)); }

std::string digestOfFiles(const std::string& lines, const fs::path& sourceFolder) {
  std::string digests;
  std::istringstream names(lines);
  for (std::string name; std::getline(names, name);)
    digests += name + '\0' + digestOf(os::contentOf(sourceFolder / name));
  return digestOf(digests);
}

// The system releases the lock however the process ends.
class EntryLock {
 public:
  explicit EntryLock(const fs::path& entry) : descriptor_(open(entry.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) refuseCache(entry, std::strerror(errno));
    TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_EX));
  }
  EntryLock(const EntryLock&) = delete;
  EntryLock& operator=(const EntryLock&) = delete;
  ~EntryLock() { close(descriptor_); }

 private:
  int descriptor_;
};

fs::path buildInEntry(const fs::path& entry, const fs::path& sourceFolder, const Builder& build) {
  fs::create_directories(entry);
  EntryLock lock(entry);
  fs::path finished = entry / digestOfFiles(os::contentOf(entry / "inputs"), sourceFolder);
  if (fs::exists(finished)) return finished;

  fs::path unfinished = entry / "unfinished";
  fs::remove_all(unfinished);
  fs::create_directory(unfinished);
  fs::file_time_type start = fs::last_write_time(unfinished);
  std::vector<std::string> inputs = build(unfinished);

  std::string lines = fmt::format("{}", fmt::join(inputs, "\n"));
  finished = entry / digestOfFiles(lines, sourceFolder);
  // The tools may have read either version of a file that was saved while they ran, so such a build is used once.
  bool isDoubtful = std::ranges::any_of(inputs, [&](const std::string& input) {
    std::error_code ignored;
    fs::file_time_type saved = fs::last_write_time(sourceFolder / input, ignored);
    return start < saved && saved <= fs::file_time_type::clock::now();
  });
  if (isDoubtful) finished += fmt::format("-{}", start.time_since_epoch().count());
  store(entry / "inputs", lines);
  if (fs::exists(finished)) {
    fs::remove_all(unfinished);
  } else {
    fs::rename(unfinished, finished);
  }
  return finished;
}

}  // namespace

fs::path buildCached(const std::string& recipe, const fs::path& sourceFolder, const Builder& build) {
  std::optional<fs::path> cache = vm::cacheFolder(kCacheName);
  if (!cache) refuseCache("~/.cache", "neither it nor a temporary directory can be written");
  try {
    return buildInEntry(*cache / digestOf(recipe), sourceFolder, build);
  } catch (const fs::filesystem_error& error) {
    refuseCache(*cache, error.code().message());
  }
}

}  // namespace ferry::hwbridge
