#include "dsm/launch/commands.h"

#include <sys/wait.h>

#include <array>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <utility>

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

// At spaces, but not at those between quotes.
std::vector<std::string> wordsOfSsh(std::string_view command) {
  std::vector<std::string> words;
  bool isInWord = false;
  char quote = 0;
  for (char letter : command) {
    bool wasInWord = std::exchange(isInWord, quote != 0 || std::isspace(static_cast<unsigned char>(letter)) == 0);
    if (!isInWord) continue;
    if (!wasInWord) words.emplace_back();
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw ClusterUsageError("--ssh has a {} that is never closed", quote);
  if (words.empty()) throw ClusterUsageError("--ssh names no command");
  return words;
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
  std::vector<std::string> words = wordsOfSsh(options.ssh);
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
