// Keeps what is slow to build, such as compiled sources and kernels, from one run to the next.
//
// A key names an entry, which is a folder. Its user decides what lies in it, and when that is out of date:
//
//   useCacheEntry(kKernelCache, recipe, [&](const fs::path& entry) {
//     if (!fs::exists(entry / "kernel.so")) buildIn(entry);
//   });
//
// Invariant: one thread of one process uses an entry at a time. So of several that want one build, one makes it and
// the others wait.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "vm/os/file_descriptor.h"

namespace ferry::os {

struct DiskCache {
  std::string_view description;  // For messages: "the kernel cache".
  std::string_view folderName;   // It ends in a version, which changes when old entries would be misread.
};

// Makes the entry if need be, and calls `use` with its folder. Throws a FileError if the cache cannot be used, which
// is also what a filesystem_error from `use` becomes.
void useCacheEntry(const DiskCache& cache, std::string_view key,
                   const std::function<void(const std::filesystem::path& entry)>& use);

// A short name for the text. It tells versions apart, but does not withstand an attacker.
std::string digestOf(std::string_view text);

// An advisory lock, by way of the file `lock` in the folder. The system releases it however the process ends.
class FolderLock {
 public:
  // It is not yet held. Throws a filesystem_error.
  explicit FolderLock(const std::filesystem::path& folder);

  void acquire() const;
  bool tryAcquire() const;
  // From now on nobody can acquire it while this process lives, but others can share it.
  void shareUntilExit();

 private:
  FileDescriptor file_;
};

}  // namespace ferry::os
