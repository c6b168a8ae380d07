#include "vm/os/disk_cache.h"

#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/unit/os/scratch_folder.h"
#include "vm/os/files.h"

namespace ferry::os {
namespace {

namespace fs = std::filesystem;

constexpr DiskCache kCache{"the test cache", "tests-1"};

struct CacheHome : ScratchFolder {
  CacheHome() { setenv("XDG_CACHE_HOME", path.c_str(), 1); }
};

fs::path entryFor(std::string_view key) {
  fs::path found;
  useCacheEntry(kCache, key, [&](const fs::path& entry) { found = entry; });
  return found;
}

TEST_CASE_FIXTURE(CacheHome, "each key has an entry of its own, which keeps its files") {
  writeFile(entryFor("one") / "build", "built");
  CHECK(contentOf(entryFor("one") / "build") == "built");
  CHECK_FALSE(fs::exists(entryFor("two") / "build"));
}

TEST_CASE_FIXTURE(CacheHome, "an entry is locked just while it is used") {
  bool wasFree = true;
  useCacheEntry(kCache, "key", [&](const fs::path& entry) { wasFree = FolderLock(entry).tryAcquire(); });
  CHECK_FALSE(wasFree);
  CHECK(FolderLock(entryFor("key")).tryAcquire());
}

TEST_CASE_FIXTURE(CacheHome, "a shared lock outlasts its object") {
  FolderLock(path).shareUntilExit();
  CHECK_FALSE(FolderLock(path).tryAcquire());
}

TEST_CASE_FIXTURE(CacheHome, "an entry that cannot be made names the cache") {
  fs::path entry = entryFor("key");
  fs::remove_all(entry);
  writeFile(entry, "not a folder");
  CHECK_THROWS_WITH_AS(entryFor("key"), doctest::Contains("cannot use the test cache at"), FileError);
}

}  // namespace
}  // namespace ferry::os
