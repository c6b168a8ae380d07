// TLS 1.3, keyed by the job's secret. The secret is an external pre-shared key (RFC 8446, section 2.2), so there are
// no certificates. Each connection also makes an ephemeral key exchange, so a secret that leaks later opens nothing.
//
// A session turns bytes into bytes, and leaves the socket to its caller.
#pragma once

#include <openssl/types.h>

#include <memory>
#include <mutex>
#include <span>

#include "dsm/transport/handshake.h"

namespace ferry::dsm {

// What the sessions of a node share. It must outlive their handshakes.
class TlsContext {
 public:
  explicit TlsContext(const Secret& secret);

 private:
  friend class TlsSession;

  Secret secret_;
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_;
};

// One thread may encrypt while another decrypts.
class TlsSession {
 public:
  static constexpr size_t kRecordBytes = 16384;
  // One key of AES-GCM is good for about 2^24.5 records (RFC 8446, section 5.5).
  static constexpr uint64_t kRecordsPerKey = 1U << 23;

  TlsSession(const TlsContext& context, Role role, uint64_t recordsPerKey = kRecordsPerKey);

  enum class Progress : uint8_t { Done, NeedsInput, Failed };
  // Takes what the peer has sent, and appends to `output` what is to be sent to it.
  Progress handshake(std::span<const uint8_t> input, Bytes& output);

  // Appends the records of all parts to `output`. A session that has failed appends nothing.
  void encrypt(std::span<const std::span<const uint8_t>> parts, Bytes& output);
  // Consumes `input` until it has some plaintext, and returns how much. That is 0 once the input is used up, and
  // nothing if a record is not as the peer sent it.
  std::optional<size_t> decrypt(std::span<const uint8_t>& input, std::span<uint8_t> plaintext);

  // After it has run out of input: so many bytes can be read without going past the end of a record.
  size_t bytesWanted() const { return buffers_.bytesWanted; }

 private:
  // What OpenSSL reads and writes during one call.
  struct Buffers {
    std::span<const uint8_t> input;
    Bytes* output = nullptr;
    size_t bytesWanted = 0;
  };

  static BIO* openBio(Buffers& buffers);
  void encryptRecord(std::span<const uint8_t> plaintext);

  const uint64_t recordsPerKey_;
  std::mutex mutex_;
  Buffers buffers_;
  std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
  uint64_t records_ = 0;
};

}  // namespace ferry::dsm
