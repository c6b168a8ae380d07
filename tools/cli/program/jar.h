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

  // Leaves out what a multi-release jar holds for later releases of Java.
  void forEachClass(const ClassVisitor& visit);
  // The entry that a class loader would take: in a multi-release jar, that for the latest release that Ferry runs.
  std::optional<std::vector<uint8_t>> readForThisRelease(const std::string& name);
  // Empty if the manifest's main section has no such attribute. The value must fit one line.
  std::string manifestAttribute(const std::string& name);
  std::optional<std::vector<uint8_t>> read(const std::string& name);

 private:
  std::vector<uint8_t> readCurrentEntry(const std::string& name);

  std::string path_;
  std::unique_ptr<void, int (*)(void*)> archive_;
};

}  // namespace ferry::tools
