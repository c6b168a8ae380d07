#include <unistd.h>

#include <csignal>

#include "hwbridge/manager/resource_manager.h"
#include "tools/cli/commands/control_commands.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools {
namespace {

using namespace hwbridge;

constexpr std::string_view kHelp = R"(Shares the slots and memory of FPGAs among VMs, until it is ended.

Usage:
  vm manager [options] DEVICES.toml       Manage the devices that the file lists
  vm manager [options] --platform=NAME    Manage one emulated device
  vm manager [--socket=PATH] status       Show what a running manager has granted

Options:
  --socket=PATH  Where to listen; VMs then need --manager=PATH. By default your own VMs find it by themselves
  --shared       Serve every user who can reach that socket
)";

struct Request {
  std::string operand;
  std::string platform;
  std::string socket;
  bool isShared = false;
  bool wantsHelp = false;
};

Request parse(const std::vector<std::string>& words) {
  Request request;
  for (size_t index = 0; index < words.size(); index++) {
    const std::string& word = words[index];
    std::string name = word.substr(0, word.find('='));
    if (name == "--socket" || name == "--platform") {
      std::string& value = name == "--socket" ? request.socket : request.platform;
      value = name != word ? word.substr(name.size() + 1) : ++index < words.size() ? words[index] : "";
      if (value.empty()) failUsage("{} needs a value", name);
    } else if (word == "--shared") {
      request.isShared = true;
    } else if (word == "--help" || word == "-h") {
      request.wantsHelp = true;
    } else if (word.starts_with('-') || !request.operand.empty()) {
      failUsage("`vm manager` does not expect `{}`; see `vm manager --help`", word);
    } else {
      request.operand = word;
    }
  }
  return request;
}

int showStatus(const std::string& socket) {
  std::optional<Connection> connection = Connection::open(socket);
  if (!connection) {
    failToStart("no manager listens on {}{}", socket,
                std::filesystem::exists(socket) ? ", which is a stale socket" : "");
  }
  std::optional<Message> reply = connection->ask({"status"}, std::chrono::seconds(30));
  if (!reply) failToStart("the manager on {} does not answer", socket);
  if (reply->front() != "ok") failToStart("{}", reply->back());
  fmt::print("{}", reply->back());
  return 0;
}

void removeWhenEnded(const std::string& socket) {
  static const std::string kPath = socket;
  for (int number : {SIGINT, SIGTERM, SIGHUP}) {
    auto previous = std::signal(number, [](int /*number*/) {
      unlink(kPath.c_str());
      _exit(0);
    });
    if (previous == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

}  // namespace

int runManagerCommand(const std::vector<std::string>& words) {
  Request request = parse(words);
  if (request.wantsHelp) {
    fmt::print("{}", kHelp);
    return 0;
  }
  if (request.operand.empty() == request.platform.empty()) {
    failUsage("`vm manager` takes a file of devices, or --platform=NAME, or `status`");
  }
  if (request.isShared && request.socket.empty()) failUsage("--shared needs a --socket that others can reach");
  std::string socket = request.socket.empty() ? defaultManagerSocket().string() : request.socket;
  if (request.operand == "status") return showStatus(socket);

  DeviceList list;
  if (request.platform.empty()) {
    list = DeviceList::read(request.operand);
  } else {
    list.devices.push_back(DeviceDescription::emulating(Profile::read(request.platform)));
    list.devices.back().divideMemory();
  }
  ResourceManager manager(list);
  Server server(socket, request.isShared ? Server::Access::WhoeverReachesIt : Server::Access::Owner);
  removeWhenEnded(socket);
  fmt::print(stderr, "vm: the manager listens on {}\n", socket);
  server.run([&](Server::Peer client, const Message& message) { return manager.answer(client, message); },
             [&](Server::Peer client) { manager.forget(client); });
}

}  // namespace ferry::tools
