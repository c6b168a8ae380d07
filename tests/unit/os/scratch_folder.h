// A folder for one test's files.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

namespace ferry::os {

struct ScratchFolder {
  ScratchFolder() { std::filesystem::create_directory(path); }
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  std::filesystem::path path = std::filesystem::temp_directory_path() / ("ferry-test-" + std::to_string(getpid()));
};

}  // namespace ferry::os
