#include "dsm/transport/async_link.h"

#include <fcntl.h>

#include <asio/read.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>

namespace ferry::dsm {

Task<bool> AsyncLink::authenticate(Role role, const Secret& secret, const TlsContext* contextOrNull) {
  socket.set_option(asio::ip::tcp::no_delay(true));
  if (contextOrNull == nullptr) return role == Role::Dialler ? challengeListener(secret) : challengeDialler(secret);
  tls_ = std::make_unique<TlsSession>(*contextOrNull, role);
  return shakeHandsByTls();
}

Task<bool> AsyncLink::shakeHandsByTls() {
  Bytes input;
  while (true) {
    Bytes output;
    TlsSession::Progress progress = tls_->handshake(input, output);
    co_await asio::async_write(socket, asio::buffer(output), asio::use_awaitable);
    if (progress != TlsSession::Progress::NeedsInput) co_return progress == TlsSession::Progress::Done;
    input = co_await readForTls();
  }
}

Task<bool> AsyncLink::challengeListener(const Secret& secret) {
  Challenges challenges{.ofDialler = randomDigest()};
  Proof proof{};
  co_await writeValue(challenges.ofDialler);
  co_await readValue(challenges.ofListener);
  co_await readValue(proof);
  if (!isGenuine(proof, secret, Role::Listener, challenges)) co_return false;
  proof = prove(secret, Role::Dialler, challenges);
  co_await writeValue(proof);
  co_return true;
}

Task<bool> AsyncLink::challengeDialler(const Secret& secret) {
  Challenges challenges{.ofListener = randomDigest()};
  co_await readValue(challenges.ofDialler);
  std::array answer = {challenges.ofListener, prove(secret, Role::Listener, challenges)};
  co_await writeValue(answer);
  Proof proof{};
  co_await readValue(proof);
  co_return isGenuine(proof, secret, Role::Dialler, challenges);
}

Task<Bytes> AsyncLink::readForTls() {
  Bytes input(tls_->bytesWanted());
  co_await asio::async_read(socket, asio::buffer(input), asio::use_awaitable);
  co_return input;
}

Task<> AsyncLink::read(std::span<uint8_t> bytes) {
  if (tls_ == nullptr) {
    co_await asio::async_read(socket, asio::buffer(bytes.data(), bytes.size()), asio::use_awaitable);
    co_return;
  }
  Bytes input;
  for (std::span<const uint8_t> unread; !bytes.empty();) {
    std::optional<size_t> count = tls_->decrypt(unread, bytes);
    if (!count) throw std::system_error(std::make_error_code(std::errc::bad_message));
    bytes = bytes.subspan(*count);
    if (*count != 0) continue;
    input = co_await readForTls();
    unread = input;
  }
}

Task<> AsyncLink::write(std::span<const uint8_t> bytes) {
  Bytes records;
  if (tls_ != nullptr) {
    tls_->encrypt(std::array{std::span<const uint8_t>(bytes)}, records);
    bytes = records;
  }
  co_await asio::async_write(socket, asio::buffer(bytes.data(), bytes.size()), asio::use_awaitable);
}

Link AsyncLink::release() {
  Link link{os::FileDescriptor(socket.release()), std::move(tls_)};
  fcntl(link.socket.get(), F_SETFD, FD_CLOEXEC);
  return link;
}

}  // namespace ferry::dsm
