#include "dsm/transport/handshake.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <type_traits>

#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

struct Statement {
  Challenges challenges;
  Build build;
  NodeId node;
  uint16_t role;
};
static_assert(std::has_unique_object_representations_v<Statement> && std::has_unique_object_representations_v<Proof>);

Digest codeOf(const Proof& proof, const Secret& secret, Role role, const Challenges& challenges) {
  Statement statement{challenges, proof.build, proof.node, static_cast<uint16_t>(role)};
  Digest code{};
  const auto* bytes = reinterpret_cast<const uint8_t*>(&statement);
  if (HMAC(EVP_sha256(), secret.data(), secret.size(), bytes, sizeof statement, code.data(), nullptr) == nullptr) {
    throw ClusterError("OpenSSL cannot compute an HMAC with SHA-256; check its configuration");
  }
  return code;
}

}  // namespace

Digest randomDigest() {
  Digest digest{};
  if (getentropy(digest.data(), digest.size()) != 0) throw ClusterError("the system gives no random numbers");
  return digest;
}

Digest digestOf(std::string_view bytes) {
  Digest digest{};
  if (SHA256(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), digest.data()) == nullptr) {
    throw ClusterError("OpenSSL cannot compute SHA-256; check its configuration");
  }
  return digest;
}

std::optional<std::string_view> Build::differenceFrom(const Build& other) const {
  if (ferry != other.ferry) return "another build of Ferry";
  if (jdk != other.jdk) return "another JDK";
  return std::nullopt;
}

Proof prove(const Credentials& credentials, Role role, const Challenges& challenges) {
  Proof proof{.node = credentials.node, .build = credentials.build};
  proof.code = codeOf(proof, credentials.secret, role, challenges);
  return proof;
}

bool isGenuine(const Proof& proof, const Secret& secret, Role role, const Challenges& challenges) {
  return CRYPTO_memcmp(proof.code.data(), codeOf(proof, secret, role, challenges).data(), proof.code.size()) == 0;
}

}  // namespace ferry::dsm
