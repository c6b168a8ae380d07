#include <algorithm>
#include <set>

#include "hwbridge/manager/messages.h"
#include "hwbridge/manifest/input_error.h"
#include "tools/cli/commands/control_commands.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using hwbridge::Connection;
using hwbridge::Message;

constexpr std::string_view kHelp = R"(Looks at and steers your running VMs, those with an FPGA attached.

Usage:
  vm ctl list                                 The VMs
  vm ctl PID [show]                           Its methods, their implementations and counters
  vm ctl PID select  Class.method KERNEL      Send later calls there; or to `java`, or to `auto`
  vm ctl PID add     Class.method KERNEL      Build it, and make it a choice for auto and for requirements
  vm ctl PID remove  Class.method KERNEL      Stop using it
  vm ctl PID require Class.method KEY=VALUE.. error, latency_us or mib_per_second; the value `none` drops one
)";

constexpr std::string_view kSocketPrefix = "vm-";
constexpr auto kListPatience = 2s;
constexpr auto kPatience = 600s;  // A kernel may have to be built.

bool isNumber(std::string_view word) {
  return !word.empty() && word.size() < 10 && word.find_first_not_of("0123456789") == std::string_view::npos;
}

fs::path socketOf(const std::string& process) {
  return hwbridge::socketFolder() / (std::string(kSocketPrefix) + process);
}

// A socket is there a moment before it listens, so only one whose process has gone is removed.
bool removeIfStale(const std::string& process) {
  std::error_code ignored;
  return !fs::exists(fs::path("/proc") / process / "exe", ignored) && fs::remove(socketOf(process), ignored);
}

int list() {
  std::set<int> processes;
  for (const auto& entry : fs::directory_iterator(hwbridge::socketFolder())) {
    std::string name = entry.path().filename();
    if (name.starts_with(kSocketPrefix) && isNumber(name.erase(0, kSocketPrefix.size())))
      processes.insert(std::stoi(name));
  }
  fmt::print("{:<9}{:<14}{}\n", "PID", "PLATFORM", "PROGRAM");
  for (int number : processes) {
    std::string process = std::to_string(number);
    if (std::optional<Connection> connection = Connection::open(socketOf(process))) {
      std::optional<Message> reply = connection->ask({"about"}, kListPatience);
      if (!reply || reply->size() != 3) reply = {"", "?", "(does not answer)"};
      fmt::print("{:<9}{:<13} {}\n", process, (*reply)[1], (*reply)[2]);
    } else if (removeIfStale(process)) {
      fmt::print(stderr, "vm: removed the stale socket of process {}, which has ended\n", process);
    }
  }
  return 0;
}

Message requestIn(const std::vector<std::string>& words) {
  Message request(words.begin() + 1, words.end());
  if (request.empty() || request == Message{"show"}) return {"show"};
  const std::vector<std::string> verbs = {"show", "select", "add", "remove", "require"};
  const std::string& verb = request[0];
  if (std::ranges::count(verbs, verb) == 0)
    failUsage("`vm ctl` knows no `{}`{}", verb, hwbridge::suggestion(verb, verbs));
  if (verb == "show" || request.size() < 3 || (request.size() > 3 && verb != "require")) {
    failUsage("wrong number of operands for `{}`; see `vm ctl --help`", verb);
  }
  // The VM has a working directory of its own.
  std::string& kernel = request[2];
  if ((verb == "add" || verb == "select") && kernel.find('/') != std::string::npos && !kernel.starts_with("auto:")) {
    kernel = fs::absolute(kernel);
  }
  return request;
}

}  // namespace

int runCtlCommand(const std::vector<std::string>& words) {
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") != 0) {
    fmt::print("{}", kHelp);
    return 0;
  }
  if (words.empty() || words == Message{"list"}) return list();
  const std::string& process = words[0];
  if (!isNumber(process)) failUsage("`vm ctl` takes `list`, or a process id from that list first; not `{}`", process);
  Message request = requestIn(words);
  std::optional<Connection> connection = Connection::open(socketOf(process));
  if (!connection) {
    if (removeIfStale(process)) failToStart("process {} has ended; removed its stale socket", process);
    failToStart("process {} is no VM of yours with an FPGA attached; `vm ctl list` shows those", process);
  }
  std::optional<Message> reply = connection->ask(request, kPatience);
  if (!reply) failToStart("process {} has ended, or does not answer", process);
  if (reply->front() != "ok") failToStart("{}", reply->back());
  if (reply->size() > 1) fmt::print("{}", reply->back());
  return 0;
}

}  // namespace ferry::tools
