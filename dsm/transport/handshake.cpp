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
  Role role;
};
static_assert(std::has_unique_object_representations_v<Statement> &&
              std::has_unique_object_representations_v<Identity>);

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

Proof prove(const Secret& secret, Role role, const Challenges& challenges) {
  Statement statement{challenges, role};
  Proof proof{};
  const auto* bytes = reinterpret_cast<const uint8_t*>(&statement);
  if (HMAC(EVP_sha256(), secret.data(), secret.size(), bytes, sizeof statement, proof.data(), nullptr) == nullptr) {
    throw ClusterError("OpenSSL cannot compute an HMAC with SHA-256; check its configuration");
  }
  return proof;
}

bool isGenuine(const Proof& proof, const Secret& secret, Role role, const Challenges& challenges) {
  return CRYPTO_memcmp(proof.data(), prove(secret, role, challenges).data(), proof.size()) == 0;
}

}  // namespace ferry::dsm
