// A connection while the job starts, for coroutines. A socket's failure is thrown as a std::system_error.
//
// Invariant: it reads no byte beyond those asked for, so the mesh finds the peer's first frame in the socket.
#pragma once

#include <asio/awaitable.hpp>
#include <asio/ip/tcp.hpp>

#include "dsm/transport/link.h"

namespace ferry::dsm {

template <typename T = void>
using Task = asio::awaitable<T>;

class AsyncLink {
 public:
  explicit AsyncLink(asio::io_context& context) : socket(context) {}

  // True if the peer has proved the secret. With a context, all that follows is encrypted.
  Task<bool> authenticate(Role role, const Secret& secret, const TlsContext* contextOrNull);

  // What was changed on the way fails as std::errc::bad_message.
  Task<> read(std::span<uint8_t> bytes);
  Task<> write(std::span<const uint8_t> bytes);

  template <typename T>
  Task<> readValue(T& value) {
    return read({reinterpret_cast<uint8_t*>(&value), sizeof value});
  }
  template <typename T>
  Task<> writeValue(const T& value) {
    return write({reinterpret_cast<const uint8_t*>(&value), sizeof value});
  }

  Link release();

  asio::ip::tcp::socket socket;

 private:
  Task<bool> shakeHandsByTls();
  Task<bool> challengeListener(const Secret& secret);
  Task<bool> challengeDialler(const Secret& secret);
  Task<Bytes> readForTls();

  std::unique_ptr<TlsSession> tls_;
};

}  // namespace ferry::dsm
