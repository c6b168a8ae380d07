// The ways into a job. Each gets a ticket, or makes one, and then meets the other nodes.
#include "dsm/launch/job.h"

#include <openssl/crypto.h>

#include <cstdlib>
#include <iostream>

#include "dsm/launch/build.h"
#include "dsm/launch/check.h"
#include "dsm/launch/cores.h"
#include "dsm/launch/launcher.h"
#include "dsm/launch/platform.h"
#include "dsm/launch/running_job.h"
#include "dsm/launch/signals.h"

namespace ferry::dsm {
namespace {

class Entrance {
 public:
  explicit Entrance(const LaunchOptions& options) : options_(options), build_(buildOfThisProcess(options.jdkHome)) {}

  Job& enter() {
    switch (takePartFromEnvironment()) {
      case Part::Probe: actAsProbe(build_);
      case Part::Agent: actAsAgent(options_, readTicket());
      case Part::Worker: return asStartedWorker();
      case Part::None: break;
    }
    // A launcher that has started one process, such as an interactive shell, leaves the rest to it.
    std::unique_ptr<Launcher> launcher = Launcher::find(options_.timeout);
    if (launcher != nullptr && (launcher->size > 1 || (options_.nodes <= 1 && options_.hostFile.empty()))) {
      return under(std::move(launcher));
    }
    launcher.reset();
    return asStarter();
  }

 private:
  static Ticket readTicket() {
    std::string line;
    std::getline(std::cin, line);
    return Ticket::parse(line);
  }

  Job& asStartedWorker() {
    Ticket ticket = readTicket();
    return asWorker(ticket.first, ticket);
  }

  Job& asStarter() {
    if (options_.nodes == 0 && options_.hostFile.empty()) {
      throw ClusterUsageError("say how many nodes to start with -n, give --hosts, or run under mpirun or srun");
    }
    std::vector<HostEntry> hosts = {{.name = "localhost", .user = {}}};
    if (!options_.hostFile.empty()) hosts = readHostFile(options_.hostFile);
    std::vector<Share> shares = shareOut(hosts, options_.nodes);
    if (options_.check && !checkHosts(options_, hosts, build_)) std::exit(1);

    Ticket ticket = openJob(shares.back().first + shares.back().count, shares.size() > 1);
    for (const Share& share : std::span(shares).subspan(1)) workers_.startThrough(options_, ticket, share);
    for (NodeId node = 1; node < shares.front().count; node++) workers_.startHere(options_, ticket, node);
    return run(kMaster, ticket, meet(kMaster, ticket));
  }

  Job& under(std::unique_ptr<Launcher> launcher) {
    unsigned size = launcher->size;
    if (size > kMaxNodes) throw ClusterUsageError("the launcher started {} nodes; the most is {}", size, kMaxNodes);
    if (!options_.hostFile.empty())
      throw ClusterUsageError("--hosts has no use under a launcher, which places the nodes");
    if (options_.nodes != 0 && options_.nodes != size) {
      throw ClusterUsageError("-n {} contradicts the launcher, which started {} nodes", options_.nodes, size);
    }
    parent_ = getppid();
    if (NodeId self = launcher->rank; self != kMaster) {
      Ticket ticket = Ticket::parse(launcher->fetch());
      launcher.reset();
      return asWorker(self, ticket);
    }
    Ticket ticket = openJob(size, launcher->spansHosts);
    launcher->publish(ticket.text());
    Gathering gathering = meet(kMaster, ticket);
    launcher.reset();
    return run(kMaster, ticket, std::move(gathering));
  }

  Job& asWorker(NodeId self, const Ticket& ticket) {
    catchProgramSignals();
    try {
      if (ticket.plaintext != options_.plaintext) throw ClusterError("give --plaintext to all nodes or to none");
      listen(ticket.spansHosts);
      return run(self, ticket, meet(self, ticket));
    } catch (const ClusterError& error) {
      throw ClusterError("node {} on {}: {}", self, hostName(), error.what());
    }
  }

  void listen(bool spansHosts) { rendezvous_.emplace(Binding::choose(spansHosts, options_.interface, options_.ports)); }

  Ticket openJob(NodeId nodes, bool spansHosts) {
    listen(spansHosts);
    return {.nodes = nodes,
            .spansHosts = spansHosts,
            .plaintext = options_.plaintext,
            .secret = randomDigest(),
            .master = rendezvous_->contact()};
  }

  Gathering meet(NodeId self, const Ticket& ticket) {
    bool encrypts = ticket.spansHosts && !options_.plaintext;
    return rendezvous_->meet(
        {.credentials = {{self, build_}, ticket.secret, encrypts},
         .nodes = ticket.nodes,
         .self = {hostName(), getpid(), allowedCores(), rendezvous_->contact(), describePlatform()},
         .master = ticket.master,
         .timeout = options_.timeout,
         .watch = [this] {
           if (auto ended = workers_.findEnded(options_)) throw ClusterError("{}", *ended);
           if (parent_ != 0 && getppid() != parent_) throw ClusterError("the launcher is gone");
         }});
  }

  // The job is never destroyed: its threads run until the process ends.
  Job& start(NodeId self, const Ticket& ticket, Gathering gathering) {
    try {
      return *new RunningJob(options_, self, ticket.spansHosts, std::move(gathering), std::move(workers_), parent_);
    } catch (const std::system_error&) {
      throw ClusterError("cannot watch the connections; raise the limits on open files and processes");
    }
  }

  Job& run(NodeId self, const Ticket& ticket, Gathering gathering) {
    Job& job = start(self, ticket, std::move(gathering));
    if (!options_.check) return job;
    while (self != kMaster) pause();
    job.finish();
    fmt::print(stderr, "all nodes connect: {}\n", job.members().size());
    std::exit(0);
  }

  const LaunchOptions& options_;
  const Build build_;
  pid_t parent_ = 0;
  std::optional<Rendezvous> rendezvous_;
  Workers workers_;  // After a failure they are killed first, so that they do not each complain of losing node 0.
};

}  // namespace

Job& Job::join(const LaunchOptions& options) {
  if (options.nodes > kMaxNodes) throw ClusterUsageError("-n {} is too many; the most is {}", options.nodes, kMaxNodes);
  if (options.timeout < std::chrono::seconds(1)) throw ClusterUsageError("--timeout must be at least 1 second");
  // Other threads go on encrypting while one exits.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  return Entrance(options).enter();
}

}  // namespace ferry::dsm
