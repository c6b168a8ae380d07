// Reads and writes whole files.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ferry::os {

// The message is for the user. It names the file or folder, the cause and, where there is one, the fix.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws a FileError unless it is a regular file of at most that size.
std::string readFile(const std::filesystem::path& file, size_t mostMebibytes);
// For a file that may be missing, or that tells no size, as in /proc. Empty if it cannot be read.
std::string contentOf(const std::filesystem::path& file);
// Throws a FileError.
void writeFile(const std::filesystem::path& file, std::string_view content);
// The same, but the old file stays until the new one is whole. A link keeps pointing to the file, and a device or a
// pipe is written in place.
void replaceFile(const std::filesystem::path& file, std::string_view content);

}  // namespace ferry::os
