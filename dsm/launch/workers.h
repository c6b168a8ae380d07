// The processes that node 0 or an agent has started. Whatever is left of them dies with this object.
//
// Each other host gets one ssh, however many nodes it has, since sshd turns away a crowd of logins.
#pragma once

#include "dsm/launch/commands.h"
#include "dsm/launch/ticket.h"

namespace ferry::dsm {

class Workers {
 public:
  void startHere(const LaunchOptions& options, Ticket ticket, NodeId node);
  void startThrough(const LaunchOptions& options, Ticket ticket, const Share& share);

  // Names the first that has ended, and says how.
  std::optional<std::string> findEnded(const LaunchOptions& options);
  // How a worker on this host has ended, given a moment to do so.
  std::optional<std::string> endingOf(NodeId node);
  void sendSignal(int number);
  // Waits a little for them to end by themselves, and kills the rest. True if all exited with 0.
  bool end(std::chrono::milliseconds grace);

 private:
  struct Child {
    Process process;
    NodeId first;
    NodeId count;
    std::string host;  // Empty for this one.
  };

  std::vector<Child> children_;
};

// The whole life of a process whose part is Agent.
[[noreturn]] void actAsAgent(const LaunchOptions& options, const Ticket& ticket);

}  // namespace ferry::dsm
