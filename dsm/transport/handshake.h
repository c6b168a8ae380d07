// How the two ends of a new connection prove that they belong to one job, and compare their builds:
//
//     dialler  -> listener    a Challenge
//     listener -> dialler     its own Challenge, and a Proof
//     dialler  -> listener    a Proof
//
// Each has a fixed size, so nothing that a stranger sends is ever parsed. A proof is an HMAC under the job's secret of
// both challenges and the prover's role, so it is good for no other connection, and cannot be sent back to its maker.
// The dialler speaks last because it may have reached one listener at several addresses, and goes on with only one.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "dsm/protocol/ids.h"

namespace ferry::dsm {

using Digest = std::array<uint8_t, 32>;
using Secret = Digest;
using Challenge = Digest;

Digest randomDigest();
Digest digestOf(std::string_view bytes);

struct Build {
  Digest ferry{};
  Digest jdk{};

  // "another build of Ferry" or "another JDK", unless they are the same.
  std::optional<std::string_view> differenceFrom(const Build& other) const;
};

struct Credentials {
  NodeId node = 0;
  Secret secret{};
  Build build;
};

// It crosses the wire as it lies in memory, and keeps this layout in every version.
struct Proof {
  NodeId node = 0;
  Build build;
  Digest code{};
};

enum class Role : uint8_t { Dialler, Listener };

struct Challenges {
  Challenge ofDialler{};
  Challenge ofListener{};
};

Proof prove(const Credentials& credentials, Role role, const Challenges& challenges);
bool isGenuine(const Proof& proof, const Secret& secret, Role role, const Challenges& challenges);

}  // namespace ferry::dsm
