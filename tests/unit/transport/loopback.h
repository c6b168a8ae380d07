// Real connections between the threads of a test.
#pragma once

#include <future>

#include "dsm/transport/rendezvous.h"

namespace ferry::dsm {

// Node 0 listens from the start. Each node meets the others on a thread of its own.
class LoopbackJob {
 public:
  explicit LoopbackJob(NodeId nodes, std::chrono::milliseconds timeout = std::chrono::seconds(20))
      : nodes_(nodes), timeout_(timeout) {}

  const Contact& contact() const { return master_.contact(); }
  Credentials credentialsOf(NodeId node) const { return {node, secret_, {}}; }

  std::future<Gathering> start(NodeId node) { return start(credentialsOf(node)); }

  std::future<Gathering> start(const Credentials& credentials) {
    return std::async(std::launch::async, [this, credentials] {
      if (credentials.node == kMaster) return meet(master_, credentials);
      Rendezvous own(Binding::choose(false, "", ""));
      return meet(own, credentials);
    });
  }

  std::vector<Gathering> gatherAll() {
    std::vector<std::future<Gathering>> started(nodes_);
    for (NodeId node = 0; node < nodes_; node++) started[node] = start(node);
    std::vector<Gathering> gatherings(nodes_);
    for (NodeId node = 0; node < nodes_; node++) gatherings[node] = started[node].get();
    return gatherings;
  }

 private:
  Gathering meet(Rendezvous& rendezvous, const Credentials& credentials) {
    Member self{"a host", credentials.node, {0}, rendezvous.contact()};
    return rendezvous.meet({credentials, nodes_, self, contact(), timeout_});
  }

  NodeId nodes_;
  std::chrono::milliseconds timeout_;
  Secret secret_ = randomDigest();
  Rendezvous master_{Binding::choose(false, "", "")};
};

}  // namespace ferry::dsm
