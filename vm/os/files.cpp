#include "vm/os/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

namespace ferry::os {

namespace fs = std::filesystem;

std::string readFile(const fs::path& file, size_t mostMebibytes) {
  std::error_code error;
  uintmax_t size = fs::file_size(file, error);
  if (error) throw FileError(fmt::format("cannot read {}: {}; check the path", file.string(), error.message()));
  if (size > mostMebibytes << 20) {
    throw FileError(fmt::format("{} is larger than the limit of {} MiB", file.string(), mostMebibytes));
  }
  std::string content(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(content.data(), std::ssize(content))) {
    throw FileError(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  }
  return content;
}

std::string contentOf(const fs::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(content).str();
}

void writeFile(const fs::path& file, std::string_view content) {
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << content << std::flush)) {
    throw FileError(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
  }
}

void replaceFile(const fs::path& file, std::string_view content) {
  std::error_code ignored;
  if (fs::exists(file, ignored) && !fs::is_regular_file(file, ignored)) return writeFile(file, content);
  fs::path target = fs::weakly_canonical(file);
  fs::path draft = fs::path(target).replace_filename(fmt::format(".ferry-{}.part", getpid()));
  std::ofstream stream(draft, std::ios::binary);
  if (stream << content << std::flush && std::rename(draft.c_str(), target.c_str()) == 0) return;
  std::string cause = std::strerror(errno);
  fs::remove(draft, ignored);
  throw FileError(fmt::format("cannot write {}: {}", file.string(), cause));
}

}  // namespace ferry::os
