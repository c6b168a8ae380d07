#include "hwbridge/toolchain/tool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <regex>
#include <sstream>
#include <system_error>

#include "hwbridge/manifest/input_error.h"
#include "vm/os/child_process.h"
#include "vm/os/file_descriptor.h"
#include "vm/os/files.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

Command compiler(const char* variable, const char* standard) {
  const char* chosen = std::getenv(variable);
  std::istringstream text(chosen != nullptr ? chosen : "");
  Command words{std::istream_iterator<std::string>(text), {}};
  return words.empty() ? Command{standard} : words;
}

std::string readToEnd(int descriptor) {
  std::string text;
  char block[4096];
  for (ssize_t bytes = 0; (bytes = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0;)
    text.append(block, bytes);
  return text;
}

// This process's copy of `output` is closed on return, so that the reader sees an end.
os::ChildProcess startTool(const Command& command, const fs::path& workingFolder, os::FileDescriptor output) {
  os::ChildOptions options{.redirections = {os::Redirection::copyOf(STDOUT_FILENO, output.get()),
                                            os::Redirection::copyOf(STDERR_FILENO, output.get()),
                                            os::Redirection::fromFile(STDIN_FILENO, "/dev/null")},
                           .workingFolder = workingFolder};
  try {
    return os::ChildProcess::spawn(command, options);
  } catch (const std::system_error& error) {
    bool isCompiler = command[0] != "verilator" && command[0] != "yosys";
    refuse("cannot start {}: {}; install the package {}", command[0], error.code().message(),
           isCompiler ? "g++" : command[0]);
  }
}

}  // namespace

ToolOutcome runTool(const Command& command, const fs::path& workingFolder) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) refuse("cannot start {}: {}", command[0], std::strerror(errno));
  os::FileDescriptor readingEnd(ends[0]);
  os::ChildProcess tool = startTool(command, workingFolder, os::FileDescriptor(ends[1]));
  std::string output = readToEnd(readingEnd.get());
  return {tool.wait() == 0, output.substr(0, output.find_last_not_of('\n') + 1)};
}

std::string versionOf(const Command& tool) {
  // Other lines may be translated, or be Perl's complaints about the locale.
  std::istringstream lines(runTool(tool + Command{"--version"}, ".").output);
  const std::regex number(R"( [0-9]+\.[0-9]+)");
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line, number)) return line;
  }
  return "";
}

Command cxxCompiler() { return compiler("CXX", "c++"); }

Command cCompiler() { return compiler("CC", "cc"); }

Command operator+(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

Command prefixed(const std::string& prefix, const std::vector<std::string>& values) {
  Command words = values;
  for (std::string& word : words) word.insert(0, prefix);
  return words;
}

void store(const fs::path& file, const std::string& content) {
  try {
    os::writeFile(file, content);
  } catch (const os::FileError& error) {
    throw InputError(error.what());
  }
}

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  fs::path parent = fs::temp_directory_path(error);
  std::string name = fs::absolute(error ? "/tmp" : parent) / "ferry-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) refuse("cannot create {}: {}", name, std::strerror(errno));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace ferry::hwbridge
