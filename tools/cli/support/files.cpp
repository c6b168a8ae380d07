#include "tools/cli/support/files.h"

#include <algorithm>

#include "tools/cli/support/failure.h"
#include "vm/os/files.h"

namespace ferry::tools {

namespace fs = std::filesystem;

std::string readFile(const Path& path) {
  try {
    return os::readFile(path, kLargestInputBytes >> 20);
  } catch (const os::FileError& error) {
    failToStart("{}", error.what());
  }
}

void writeFile(const Path& path, const std::string& content) {
  try {
    os::writeFile(path, content);
  } catch (const os::FileError& error) {
    failToStart("{}", error.what());
  }
}

Path folderOf(const Path& file) { return fs::canonical(fs::absolute(file).parent_path()); }

std::optional<Path> packageRoot(Path folder, Path package) {
  for (; package.has_filename(); package = package.parent_path(), folder = folder.parent_path()) {
    if (folder.filename() != package.filename()) return std::nullopt;
  }
  return folder;
}

std::vector<Path> classFilesUnder(const Path& folder) {
  std::vector<Path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".class") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::unique_ptr<vm::ClassFile> parseClass(std::vector<uint8_t> bytes, const std::string& origin) {
  vm::ParsedClassFile parsed = vm::parseClassFile(std::move(bytes), vm::Trust::Untrusted);
  if (const auto* error = std::get_if<vm::ClassFileError>(&parsed)) {
    bool damaged = error->kind == vm::ClassFileError::Kind::Format;
    failToStart("{}: {}{}", origin, error->message, damaged ? "; compile or copy it again" : "");
  }
  return std::get<std::unique_ptr<vm::ClassFile>>(std::move(parsed));
}

std::unique_ptr<vm::ClassFile> readClass(const Path& path) {
  std::string bytes = readFile(path);
  return parseClass({bytes.begin(), bytes.end()}, path.string());
}

}  // namespace ferry::tools
