#include "dsm/transport/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <utility>

#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

constexpr const char* kCipherSuite = "TLS_AES_128_GCM_SHA256";
constexpr std::array<uint8_t, 2> kCipherSuiteId = {0x13, 0x01};
// A job has only one key, so its name says nothing.
constexpr std::array<uint8_t, 5> kKeyName = {'f', 'e', 'r', 'r', 'y'};

void require(bool hasSucceeded) {
  if (hasSucceeded) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  throw ClusterError("OpenSSL cannot set up TLS 1.3 with {} ({}); check its configuration", kCipherSuite,
                     reason != nullptr ? reason : "it gives no reason");
}

// OpenSSL takes a pre-shared key in the form of a session to resume. Null if it cannot make one.
SSL_SESSION* newKeySession(SSL* ssl) {
  const auto& secret = *static_cast<const Secret*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)));
  SSL_SESSION* session = SSL_SESSION_new();
  if (session != nullptr && SSL_SESSION_set1_master_key(session, secret.data(), secret.size()) == 1 &&
      SSL_SESSION_set_cipher(session, SSL_CIPHER_find(ssl, kCipherSuiteId.data())) == 1 &&
      SSL_SESSION_set_protocol_version(session, TLS1_3_VERSION) == 1) {
    return session;
  }
  SSL_SESSION_free(session);
  return nullptr;
}

int offerKey(SSL* ssl, const EVP_MD* /*hash*/, const uint8_t** name, size_t* nameBytes, SSL_SESSION** session) {
  *name = kKeyName.data();
  *nameBytes = kKeyName.size();
  *session = newKeySession(ssl);
  return *session != nullptr ? 1 : 0;
}

int findKey(SSL* ssl, const uint8_t* /*name*/, size_t /*nameBytes*/, SSL_SESSION** session) {
  *session = newKeySession(ssl);
  return *session != nullptr ? 1 : 0;
}

}  // namespace

TlsContext::TlsContext(const Secret& secret) : secret_(secret), context_(SSL_CTX_new(TLS_method()), SSL_CTX_free) {
  SSL_CTX* context = context_.get();
  require(context != nullptr);
  require(SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1);
  require(SSL_CTX_set_max_proto_version(context, TLS1_3_VERSION) == 1);
  require(SSL_CTX_set_ciphersuites(context, kCipherSuite) == 1);
  require(SSL_CTX_set_num_tickets(context, 0) == 1);
  require(SSL_CTX_set_app_data(context, &secret_) == 1);
  SSL_CTX_clear_options(context, SSL_OP_ALLOW_NO_DHE_KEX | SSL_OP_ENABLE_MIDDLEBOX_COMPAT);
  SSL_CTX_set_psk_use_session_callback(context, offerKey);
  SSL_CTX_set_psk_find_session_callback(context, findKey);
}

TlsSession::TlsSession(const TlsContext& context, Role role, uint64_t recordsPerKey)
    : recordsPerKey_(recordsPerKey), ssl_(SSL_new(context.context_.get()), SSL_free) {
  require(ssl_ != nullptr);
  BIO* bio = openBio(buffers_);
  SSL_set_bio(ssl_.get(), bio, bio);
  if (role == Role::Dialler) {
    SSL_set_connect_state(ssl_.get());
  } else {
    SSL_set_accept_state(ssl_.get());
  }
}

// OpenSSL's own memory BIOs would copy every byte once more in each direction.
BIO* TlsSession::openBio(Buffers& buffers) {
  static const BIO_METHOD* const kMethod = [] {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "buffers");
    require(method != nullptr);
    BIO_meth_set_read_ex(method, [](BIO* bio, char* to, size_t wanted, size_t* count) {
      auto& own = *static_cast<Buffers*>(BIO_get_data(bio));
      *count = std::min(wanted, own.input.size());
      std::ranges::copy(own.input.first(*count), reinterpret_cast<uint8_t*>(to));
      own.input = own.input.subspan(*count);
      own.bytesWanted = wanted;
      BIO_clear_retry_flags(bio);
      if (*count == 0) BIO_set_retry_read(bio);
      return *count != 0 ? 1 : 0;
    });
    BIO_meth_set_write_ex(method, [](BIO* bio, const char* from, size_t size, size_t* count) {
      // While it decrypts, OpenSSL writes only the alert of a connection that is ending anyway.
      Bytes* output = static_cast<Buffers*>(BIO_get_data(bio))->output;
      std::span bytes(reinterpret_cast<const uint8_t*>(from), size);
      if (output != nullptr) output->insert(output->end(), bytes.begin(), bytes.end());
      *count = size;
      return 1;
    });
    BIO_meth_set_ctrl(method, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return method;
  }();
  BIO* bio = BIO_new(kMethod);
  require(bio != nullptr);
  BIO_set_data(bio, &buffers);
  BIO_set_init(bio, 1);
  return bio;
}

TlsSession::Progress TlsSession::handshake(std::span<const uint8_t> input, Bytes& output) {
  buffers_ = {.input = input, .output = &output};
  ERR_clear_error();
  int result = SSL_do_handshake(ssl_.get());
  if (result != 1)
    return SSL_get_error(ssl_.get(), result) == SSL_ERROR_WANT_READ ? Progress::NeedsInput : Progress::Failed;
  // A listener that has ignored the key and shown a certificate has proved nothing.
  return SSL_session_reused(ssl_.get()) == 1 ? Progress::Done : Progress::Failed;
}

void TlsSession::encrypt(std::span<const std::span<const uint8_t>> parts, Bytes& output) {
  std::lock_guard lock(mutex_);
  buffers_ = {.input = {}, .output = &output};
  // A record costs more than copying, so short parts share one with what follows them.
  std::array<uint8_t, kRecordBytes> joined;
  size_t joinedBytes = 0;
  for (std::span part : parts) {
    while (!part.empty()) {
      std::span start = part.first(std::min(part.size(), kRecordBytes - joinedBytes));
      part = part.subspan(start.size());
      if (start.size() == kRecordBytes) {
        encryptRecord(start);
        continue;
      }
      std::ranges::copy(start, &joined[joinedBytes]);
      joinedBytes += start.size();
      if (joinedBytes == kRecordBytes) encryptRecord({joined.data(), std::exchange(joinedBytes, 0)});
    }
  }
  if (joinedBytes != 0) encryptRecord({joined.data(), joinedBytes});
}

void TlsSession::encryptRecord(std::span<const uint8_t> plaintext) {
  if (++records_ % recordsPerKey_ == 0) SSL_key_update(ssl_.get(), SSL_KEY_UPDATE_NOT_REQUESTED);
  // The output takes everything, so this fails only after `decrypt` has, whose caller reports it.
  SSL_write(ssl_.get(), plaintext.data(), static_cast<int>(plaintext.size()));
}

std::optional<size_t> TlsSession::decrypt(std::span<const uint8_t>& input, std::span<uint8_t> plaintext) {
  std::lock_guard lock(mutex_);
  buffers_ = {.input = input};
  ERR_clear_error();
  size_t count = 0;
  int result = SSL_read_ex(ssl_.get(), plaintext.data(), plaintext.size(), &count);
  input = buffers_.input;
  if (result == 1) return count;
  if (SSL_get_error(ssl_.get(), result) == SSL_ERROR_WANT_READ) return 0;
  return std::nullopt;
}

}  // namespace ferry::dsm
