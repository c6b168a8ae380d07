#include "vm/os/files.h"

#include <doctest/doctest.h>

#include <fstream>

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

TEST_CASE("a replaced file keeps its links, and its readers see the old one whole") {
  ScratchFolder folder;
  replaceFile(folder.path / "file", "old");
  std::filesystem::create_symlink("file", folder.path / "link");
  std::ifstream reader(folder.path / "file");
  replaceFile(folder.path / "link", "new");
  CHECK(std::filesystem::is_symlink(folder.path / "link"));
  CHECK(contentOf(folder.path / "file") == "new");
  CHECK(std::string(std::istreambuf_iterator<char>(reader), {}) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path), {}) == 2);
}

TEST_CASE("a failure to replace names the file, and not its draft") {
  ScratchFolder folder;
  std::filesystem::path file = folder.path / "missing/file";
  std::string message = "cannot write " + file.string() + ": No such file or directory";
  CHECK_THROWS_WITH_AS(replaceFile(file, "x"), message.c_str(), FileError);
}

TEST_CASE("contentOf needs neither a file nor a size") {
  CHECK(contentOf("/no/such").empty());
  CHECK(contentOf("/proc/self/status").starts_with("Name:"));
}

}  // namespace
}  // namespace ferry::os
