// Real connections between the threads of a test.
#pragma once

#include <doctest/doctest.h>

#include <future>

#include "dsm/transport/rendezvous.h"

namespace ferry::dsm {

enum class Security : uint8_t { Plaintext, Tls };

// Runs the rest of a test case once in each way.
inline Security eachSecurity() {
  Security security = Security::Plaintext;
  SUBCASE("in plaintext") {}
  SUBCASE("with TLS") { security = Security::Tls; }
  return security;
}

// Node 0 listens from the start. Each node meets the others on a thread of its own.
class LoopbackJob {
 public:
  LoopbackJob(NodeId nodes, Security security, std::chrono::milliseconds timeout = std::chrono::seconds(20))
      : nodes_(nodes), security_(security), timeout_(timeout) {}

  const Contact& contact() const { return master_.contact(); }
  Credentials credentialsOf(NodeId node) const { return {{node, {}}, secret_, security_ == Security::Tls}; }

  std::future<Gathering> start(NodeId node) { return start(credentialsOf(node)); }

  std::future<Gathering> start(const Credentials& credentials) {
    return std::async(std::launch::async, [this, credentials] {
      if (credentials.identity.node == kMaster) return meet(master_, credentials);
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
    Member self{"a host", credentials.identity.node, {0}, rendezvous.contact(), "a platform"};
    return rendezvous.meet({credentials, nodes_, self, contact(), timeout_});
  }

  NodeId nodes_;
  Security security_;
  std::chrono::milliseconds timeout_;
  Secret secret_ = randomDigest();
  Rendezvous master_{Binding::choose(false, "", "")};
};

}  // namespace ferry::dsm
