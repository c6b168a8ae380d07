// What a process needs to join a job. It holds the secret, so it travels by a pipe, PMIx or a private file, and never
// on a command line or in the environment.
#pragma once

#include "dsm/transport/handshake.h"
#include "dsm/transport/member.h"

namespace ferry::dsm {

struct Ticket {
  NodeId nodes = 0;
  bool spansHosts = false;
  bool plaintext = false;  // Node 0 has been given --plaintext.
  Secret secret{};
  Contact master;
  // The nodes that its bearer is to be or to start. A launcher that numbers its processes ignores these.
  NodeId first = 0;
  NodeId count = 0;

  // One line, with its end.
  std::string text() const;
  static Ticket parse(const std::string& text);
};

std::string hexOf(const Digest& digest);
std::optional<Digest> parseDigest(std::string_view hex);

}  // namespace ferry::dsm
