#include "dsm/launch/commands.h"

#include <sys/wait.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

constexpr const char* kVariable = "FERRY_CLUSTER_PART";
constexpr auto kPartNames = std::to_array<std::string_view>({"", "worker", "agent", "probe"});

std::string assignmentOf(Part part) { return fmt::format("{}={}", kVariable, kPartNames[static_cast<size_t>(part)]); }

std::string thisExecutable() { return std::filesystem::read_symlink("/proc/self/exe"); }

// ssh hands its command to a shell.
std::string shellWord(std::string_view word) {
  std::string result = "'";
  for (char letter : word) result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return result + "'";
}

}  // namespace

Part takePartFromEnvironment() {
  const char* value = std::getenv(kVariable);
  std::string name = value != nullptr ? value : "";
  unsetenv(kVariable);
  for (size_t index = 0; index < kPartNames.size(); index++) {
    if (name == kPartNames[index]) return static_cast<Part>(index);
  }
  throw ClusterError("{}={} was not set by this build of Ferry", kVariable, name);
}

Command localCommand(const LaunchOptions& options, Part part) {
  Command command{.words = options.arguments, .variable = assignmentOf(part), .input = {}};
  command.words.insert(command.words.begin(), thisExecutable());
  return command;
}

Command remoteCommand(const LaunchOptions& options, Part part, const HostEntry& host) {
  std::istringstream ssh(options.ssh);
  std::vector<std::string> words(std::istream_iterator<std::string>(ssh), {});
  if (words.empty()) throw ClusterUsageError("--ssh names no command");
  // Many at once cannot share the terminal to ask for passwords, and a terminal would echo the ticket.
  auto seconds = std::chrono::ceil<std::chrono::seconds>(options.timeout).count();
  words.insert(words.end(), {"-T", "-oBatchMode=yes", fmt::format("-oConnectTimeout={}", seconds)});
  if (host.port != 0) words.push_back(fmt::format("-p{}", host.port));
  words.push_back(host.user.empty() ? host.name : host.user + "@" + host.name);

  std::string vm = remoteVmOf(options);
  std::string line =
      "exec env " + assignmentOf(part) + (vm.starts_with("~/") ? " ~/" + shellWord(vm.substr(2)) : " " + shellWord(vm));
  for (const std::string& argument : options.arguments) line += " " + shellWord(argument);
  words.push_back(line);
  return {.words = words, .variable = {}, .input = {}};
}

std::string remoteVmOf(const LaunchOptions& options) {
  return options.remoteVm.empty() ? thisExecutable() : options.remoteVm;
}

std::optional<std::string> diagnoseSsh(int status, const LaunchOptions& options) {
  constexpr int kSshFailed = 255;
  constexpr int kNotExecutable = 126;
  constexpr int kNotFound = 127;
  int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  if (code == kSshFailed) return "unreachable";
  if (code == kNotExecutable || code == kNotFound) return "no vm at " + remoteVmOf(options);
  return std::nullopt;
}

}  // namespace ferry::dsm
