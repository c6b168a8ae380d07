// Runs the programs that kernels are built with: Verilator, Yosys and the compilers. No shell is involved.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ferry::hwbridge {

using Command = std::vector<std::string>;

struct ToolOutcome {
  bool succeeded;
  std::string output;  // Both streams, since Ferry's own belong to the user's program.
};

// Throws an InputError that names the Debian package if the program is not installed.
ToolOutcome runTool(const Command& command, const std::filesystem::path& workingFolder);

// The line with the number, of those that it prints for --version.
std::string versionOf(const Command& tool);

// The words of $CXX or $CC, or else the system's compiler.
Command cxxCompiler();
Command cCompiler();

Command operator+(Command command, const Command& more);
// Each of `values` behind `prefix`, as in -DNAME.
Command prefixed(const std::string& prefix, const std::vector<std::string>& values);

// Throws an InputError.
void store(const std::filesystem::path& file, const std::string& content);

// A new folder for temporary files, which goes when this does.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ferry::hwbridge
