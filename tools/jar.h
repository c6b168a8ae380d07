// Reads entries of a jar without a running VM.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ferry::tools {

class Jar {
 public:
  using ClassVisitor = std::function<void(const std::string& entryName, std::vector<uint8_t> bytes)>;

  // Throws a Failure if the file is missing or is no zip archive.
  explicit Jar(const std::string& path);

  void forEachClass(const ClassVisitor& visit);
  std::optional<std::vector<uint8_t>> read(const std::string& name);

 private:
  std::vector<uint8_t> readCurrentEntry(const std::string& name);

  std::string path_;
  std::unique_ptr<void, int (*)(void*)> archive_;
};

}  // namespace ferry::tools
