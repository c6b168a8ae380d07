// The smallest program that is a node: node [--OPTION=VALUE...] [greet | linger | fail | exit] [WORD...]
//
// Every node sends its words to every other, and tells node 0 when it has heard the same from all. Node 0 then prints
// the members. After that the job ends, or lingers, or its last node fails it or exits.
#include <fmt/format.h>

#include <cstdlib>
#include <thread>

#include "dsm/launch/cores.h"
#include "dsm/launch/job.h"

namespace ferry::dsm {
namespace {

class Greeter final : public Receiver {
 public:
  Greeter(Job& job, const std::string& words) : job_(job), greeting_(words.begin(), words.end()) {
    greeting_.push_back('!');
  }

  void greet() {
    size_t peers = job_.members().size() - 1;
    for (size_t node = 0; node <= peers; node++) {
      if (node != job_.self()) job_.mesh().send(node, greeting_);
    }
    while (frames_ < (job_.self() == kMaster ? 2 * peers : peers)) job_.mesh().wait(heard_);
    if (job_.self() != kMaster) job_.mesh().send(kMaster, Frame{});
  }

  void receive(NodeId from, Frame frame) override {
    if (!frame.empty() && !std::ranges::equal(frame, greeting_))
      job_.fail(fmt::format("node {} has other words", from));
    frames_++;
    job_.mesh().wake(heard_);
  }

 private:
  Job& job_;
  Bytes greeting_;
  std::atomic<size_t> frames_ = 0;
  Wakeup heard_;
};

// Returns the words that are not options.
std::vector<std::string> parse(LaunchOptions& options) {
  std::vector<std::string> words;
  for (const std::string& argument : options.arguments) {
    std::string name = argument.substr(0, argument.find('='));
    std::string value = argument.substr(std::min(name.size() + 1, argument.size()));
    if (name == "--nodes") options.nodes = std::stoul(value);
    if (name == "--pin") options.pin = true;
    if (name == "--hosts") options.hostFile = value;
    if (name == "--check") options.check = true;
    if (name == "--plaintext") options.plaintext = true;
    if (name == "--ssh") options.ssh = value;
    if (name == "--remote-vm") options.remoteVm = value;
    if (name == "--interface") options.interface = value;
    if (name == "--ports") options.ports = value;
    if (name == "--timeout") options.timeout = std::chrono::seconds(std::stoul(value));
    if (name == "--jdk") options.jdkHome = value;
    if (!name.starts_with("--")) words.push_back(argument);
  }
  if (words.empty()) words.emplace_back("greet");
  return words;
}

[[noreturn]] void run(LaunchOptions options) {
  std::vector<std::string> words = parse(options);
  Job& job = Job::join(options);
  Greeter greeter(job, fmt::format("{}", fmt::join(words, "\n")));
  std::thread([&] { job.mesh().serve(greeter); }).detach();
  greeter.greet();

  if (job.self() == kMaster) {
    for (const Member& member : job.members()) {
      fmt::print("{} {} {} {}\n", member.host, member.process, fmt::join(member.contact.addresses, ","),
                 member.contact.port);
    }
    fmt::print("{} cores\n", countCores(job.members()));
    std::fflush(stdout);
  }
  if (job.self() == kMaster && words.front() == "greet") {
    job.finish();
    _exit(0);
  }
  if (job.self() + 1U == job.members().size()) {
    if (words.front() == "fail") job.fail("out of luck", 7);
    if (words.front() == "exit") _exit(0);
  }
  while (true) pause();
}

}  // namespace
}  // namespace ferry::dsm

int main(int argc, char** argv) {
  using namespace ferry::dsm;
  try {
    LaunchOptions options;
    options.arguments = {argv + 1, argv + argc};
    run(options);
  } catch (const ClusterError& error) {
    fmt::print(stderr, "vm: {}\n", error.what());
    return dynamic_cast<const ClusterUsageError*>(&error) != nullptr ? 2 : 1;
  }
}
