#include "hwbridge/toolchain/tool.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <regex>
#include <sstream>

#include "hwbridge/manifest/input_error.h"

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

}  // namespace

std::vector<char*> argumentsOf(Command& command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& argument) { return argument.data(); });
  return arguments;
}

ToolOutcome runTool(Command command, const fs::path& workingFolder) {
  std::vector<char*> arguments = argumentsOf(command);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) refuse("cannot start {}: {}", command[0], std::strerror(errno));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&actions, workingFolder.c_str());
  pid_t child = 0;
  int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = readToEnd(ends[0]);
  close(ends[0]);
  if (error != 0) {
    bool isCompiler = command[0] != "verilator" && command[0] != "yosys";
    refuse("cannot start {}: {}; install the package {}", command[0], std::strerror(error),
           isCompiler ? "g++" : command[0]);
  }
  int status = -1;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return {status == 0, output.substr(0, output.find_last_not_of('\n') + 1)};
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

std::string contentOf(const fs::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(content).str();
}

void store(const fs::path& file, const std::string& content) {
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << content << std::flush)) refuse("cannot write {}: {}", file.string(), std::strerror(errno));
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
