// Reading the files that a command line names. Each function throws a Failure that names the file.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vm/classfile/class_file.h"

namespace ferry::tools {

using Path = std::filesystem::path;

// No source or class file comes near this, and reading on would only exhaust memory.
constexpr size_t kLargestInputBytes = size_t{256} << 20;

std::string readFile(const Path& path);
void writeFile(const Path& path, const std::string& content);

// The folder of `file`, absolute and free of links.
Path folderOf(const Path& file);
// The folder from which `package` (such as "a/b", or empty) leads to `folder`, if it ends that way.
std::optional<Path> packageRoot(Path folder, Path package);
// Every .class file below `folder`, sorted.
std::vector<Path> classFilesUnder(const Path& folder);

// `origin` names the bytes in a message.
std::unique_ptr<vm::ClassFile> parseClass(std::vector<uint8_t> bytes, const std::string& origin);
std::unique_ptr<vm::ClassFile> readClass(const Path& path);

}  // namespace ferry::tools
