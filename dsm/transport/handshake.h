// How the two ends of a new connection prove that they belong to one job, and say who they are.
//
// An encrypted connection proves the job's secret by the handshake of TLS (tls.h). One in plaintext does so by
// challenge and response, which spares a job on one host the milliseconds that TLS takes to set up:
//
//     dialler  -> listener    a Challenge
//     listener -> dialler     its own Challenge, and a Proof
//     dialler  -> listener    a Proof
//
// Each has a fixed size, so nothing that a stranger sends is parsed here. A proof is an HMAC under the secret of both
// challenges and the prover's role, so it is good for no other connection, and cannot be sent back to its maker.
//
// Either way, the listener then sends its Identity, and the dialler answers with its own. The dialler speaks last
// because it may have reached one listener at several addresses, and goes on with only one.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "dsm/protocol/ids.h"

namespace ferry::dsm {

using Digest = std::array<uint8_t, 32>;
using Secret = Digest;
using Challenge = Digest;
using Proof = Digest;

Digest randomDigest();
Digest digestOf(std::string_view bytes);

struct Build {
  Digest ferry{};
  Digest jdk{};

  // "another build of Ferry" or "another JDK", unless they are the same.
  std::optional<std::string_view> differenceFrom(const Build& other) const;
};

// It crosses the wire as it lies in memory, and keeps this layout in every version.
struct Identity {
  NodeId node = 0;
  Build build;
};

struct Credentials {
  Identity identity;
  Secret secret{};
  // Never negotiated: a peer that has chosen otherwise fails the handshake.
  bool encrypts = false;
};

enum class Role : uint8_t { Dialler, Listener };

struct Challenges {
  Challenge ofDialler{};
  Challenge ofListener{};
};

Proof prove(const Secret& secret, Role role, const Challenges& challenges);
bool isGenuine(const Proof& proof, const Secret& secret, Role role, const Challenges& challenges);

}  // namespace ferry::dsm
