// Makes the connections of a mesh. Every worker dials node 0 and says where it listens. Node 0 sends each the list of
// members, the workers dial those numbered below them, and node 0 gives the word when all are ready.
//
// Invariant: a connection counts for nothing until it has passed the handshake, so whatever else connects is dropped
// and delays nobody. Once the Rendezvous is gone, the node listens no more.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "dsm/transport/link.h"
#include "dsm/transport/member.h"
#include "dsm/transport/network.h"

namespace ferry::dsm {

struct Meeting {
  Credentials credentials;
  NodeId nodes = 0;
  Member self;
  Contact master;
  std::chrono::milliseconds timeout{};
  // Called many times a second. It throws if there is no point in waiting longer.
  std::function<void()> watch = [] {};
};

// Both are indexed by node.
struct Gathering {
  std::vector<Member> members;
  std::vector<Link> links;
};

class Rendezvous {
 public:
  // Listens from now on.
  explicit Rendezvous(const Binding& binding);
  ~Rendezvous();

  const Contact& contact() const;
  // Once. Throws a ClusterError that names the node at fault.
  Gathering meet(const Meeting& meeting);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ferry::dsm
