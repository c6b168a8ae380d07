#include "vm/os/files.h"

#include <doctest/doctest.h>

#include "tests/unit/os/scratch_folder.h"

namespace ferry::os {
namespace {

TEST_CASE("a file is read back whole, up to the limit") {
  ScratchFolder folder;
  std::string content(1 << 20, '\0');
  writeFile(folder.path / "file", content + "x");
  CHECK_THROWS_WITH_AS(readFile(folder.path / "file", 1), doctest::Contains("limit of 1 MiB"), FileError);
  writeFile(folder.path / "file", content);
  CHECK(readFile(folder.path / "file", 1) == content);
  CHECK(contentOf(folder.path / "file") == content);
}

TEST_CASE("a file that cannot be read or written is named") {
  CHECK_THROWS_WITH_AS(readFile("/no/such", 1), "cannot read /no/such: No such file or directory; check the path",
                       FileError);
  CHECK_THROWS_WITH_AS(writeFile("/dev/full", "x"), "cannot write /dev/full: No space left on device", FileError);
}

TEST_CASE("contentOf needs neither a file nor a size") {
  CHECK(contentOf("/no/such").empty());
  CHECK(contentOf("/proc/self/status").starts_with("Name:"));
}

}  // namespace
}  // namespace ferry::os
