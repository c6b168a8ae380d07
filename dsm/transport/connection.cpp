#include "dsm/transport/connection.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace ferry::dsm {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(FrameHeader) == 16);

constexpr size_t kPieceBytes = kMiB;
// These stay in the cache on their way to the socket, and the peer decrypts one while the next is encrypted.
constexpr size_t kEncryptedPieceBytes = 112 * kKiB;
constexpr size_t kMostBuffersPerFlush = 8;
constexpr size_t kMostPartsPerPiece = 128;

size_t sizeOf(std::span<const Frame> parts) {
  size_t size = 0;
  for (Frame part : parts) size += part.size();
  return size;
}

// Joining short parts here costs less than having the kernel gather them. This and `read` go past the C library,
// whose functions spend two atomic operations on being points of cancellation.
ssize_t sendAll(int socket, std::span<const Frame> parts) {
  constexpr int kFlags = MSG_DONTWAIT | MSG_NOSIGNAL;
  if (std::array<uint8_t, 512> joined; sizeOf(parts) <= joined.size()) {
    uint8_t* end = joined.data();
    for (Frame part : parts) end = std::ranges::copy(part, end).out;
    return syscall(SYS_sendto, socket, joined.data(), end - joined.data(), kFlags, nullptr, 0);
  }
  std::array<iovec, kMostPartsPerPiece> vectors;
  std::ranges::transform(parts, vectors.begin(),
                         [](Frame part) { return iovec{const_cast<uint8_t*>(part.data()), part.size()}; });
  msghdr message{};
  message.msg_iov = vectors.data();
  message.msg_iovlen = parts.size();
  return sendmsg(socket, &message, kFlags);
}

}  // namespace

bool Connection::send(Lane lane, std::span<const Frame> parts) {
  std::lock_guard lock(sending_);
  return sendInOrder(lane, parts);
}

bool Connection::sendHeartbeat() {
  std::unique_lock lock(sending_, std::try_to_lock);
  return lock.owns_lock() && sendInOrder(Lane::Control, {});
}

bool Connection::sendInOrder(Lane lane, std::span<const Frame> parts) {
  FrameHeader header{.size = sizeOf(parts), .isControl = lane == Lane::Control, .stamp = clock_.stamp()};
  piece_.assign(1, Frame(reinterpret_cast<const uint8_t*>(&header), sizeof header));
  const size_t pieceBytes = link_.tls != nullptr ? kEncryptedPieceBytes : kPieceBytes;
  size_t room = pieceBytes;
  bool needsFlush = false;
  for (Frame part : parts) {
    while (!part.empty()) {
      if (room == 0 || piece_.size() == kMostPartsPerPiece) {
        needsFlush |= sendPiece();
        room = pieceBytes;
      }
      size_t taken = piece_.emplace_back(part.first(std::min(part.size(), room))).size();
      part = part.subspan(taken);
      room -= taken;
    }
  }
  return sendPiece() || needsFlush;
}

bool Connection::sendPiece() {
  Frame encrypted;
  if (link_.tls != nullptr) {
    records_.clear();
    link_.tls->encrypt(piece_, records_);
    encrypted = records_;
  }
  bool needsFlush = link_.tls != nullptr ? writeOrQueue({&encrypted, 1}) : writeOrQueue(piece_);
  piece_.clear();
  return needsFlush;
}

// A sender works off the backlog too, so a large frame flows while it is still being queued.
bool Connection::writeOrQueue(std::span<const Frame> parts) {
  std::lock_guard lock(writing_);
  writeBacklog();
  size_t written = backlog_.empty() ? write(parts) : 0;
  if (written == sizeOf(parts)) return false;

  uint8_t* end = backlog_.emplace_back(pool_.take(sizeOf(parts) - written)).data.get();
  for (Frame part : parts) {
    size_t skipped = std::min(written, part.size());
    written -= skipped;
    end = std::ranges::copy(part.subspan(skipped), end).out;
  }
  return !std::exchange(isFlushDue_, true);
}

bool Connection::flush() {
  std::lock_guard lock(writing_);
  writeBacklog();
  isFlushDue_ = !backlog_.empty();
  return isFlushDue_;
}

void Connection::writeBacklog() {
  for (size_t buffers = 0; buffers < kMostBuffersPerFlush && !backlog_.empty(); buffers++) {
    Frame rest = backlog_.front().bytes().subspan(flushedBytes_);
    flushedBytes_ += write({&rest, 1});
    if (flushedBytes_ < backlog_.front().size) return;
    flushedBytes_ = 0;
    pool_.give(std::move(backlog_.front()));
    backlog_.pop_front();
  }
}

// A broken connection swallows everything. It is for the reader to report it.
size_t Connection::write(std::span<const Frame> parts) {
  ssize_t written = sendAll(socket(), parts);
  if (written >= 0) {
    bytesWritten_ += written;
    return written;
  }
  if (errno == EAGAIN) return 0;
  shutdown(socket(), SHUT_RDWR);
  return sizeOf(parts);
}

std::optional<std::string> Connection::read(std::span<uint8_t> scratch, const Sink& sink, size_t mostBytes) {
  for (size_t total = 0; total < mostBytes;) {
    bool isInPlace = link_.tls == nullptr && missing_.size() >= scratch.size();
    std::span target = isInPlace ? missing_.first(std::min(missing_.size(), kPieceBytes)) : scratch;
    ssize_t count = syscall(SYS_recvfrom, socket(), target.data(), target.size(), MSG_DONTWAIT, nullptr, nullptr);
    if (count < 0 && errno == EAGAIN) break;
    if (count == 0 || (count < 0 && errno == ECONNRESET)) return "closed its connection";
    if (count < 0) return fmt::format("cannot be reached ({})", std::strerror(errno));

    std::optional<std::string> problem;
    if (isInPlace) {
      problem = advance(count, sink);
    } else {
      problem = link_.tls != nullptr ? decrypt(scratch.first(count), sink) : parse(scratch.first(count), sink);
    }
    if (problem || std::cmp_less(count, target.size())) return problem;
    total += count;
  }
  return std::nullopt;
}

std::optional<std::string> Connection::decrypt(Frame records, const Sink& sink) {
  // Each call has room for a whole record, so no plaintext stays behind in the session.
  std::array<uint8_t, TlsSession::kRecordBytes> plaintext;
  while (!records.empty()) {
    bool isInPlace = missing_.size() >= plaintext.size();
    std::optional<size_t> count = link_.tls->decrypt(records, isInPlace ? missing_ : plaintext);
    if (!count) return std::string(kChangedOnTheWay);
    if (auto problem = isInPlace ? advance(*count, sink) : parse({plaintext.data(), *count}, sink)) return problem;
  }
  return std::nullopt;
}

std::optional<std::string> Connection::parse(Frame bytes, const Sink& sink) {
  while (!bytes.empty()) {
    size_t count = std::min(bytes.size(), missing_.size());
    std::memcpy(missing_.data(), bytes.data(), count);
    bytes = bytes.subspan(count);
    if (auto problem = advance(count, sink)) return problem;
  }
  return std::nullopt;
}

// So many of the missing bytes are now in their place.
std::optional<std::string> Connection::advance(size_t count, const Sink& sink) {
  bytesRead_ += count;
  missing_ = missing_.subspan(count);
  if (missing_.empty() && incoming_.data == nullptr) {
    size_t size = header_.size;
    if (size > kMaxFrameBytes) return fmt::format("sent an oversized frame of {} bytes", size);
    clock_.observe(header_.stamp);
    incoming_ = pool_.take(size);
    if (incoming_.data == nullptr) return fmt::format("sent a frame of {} bytes, for which there is no memory", size);
    missing_ = incoming_.bytes();
  }
  if (missing_.empty()) {
    missing_ = headerBytes();
    sink(header_.isControl ? Lane::Control : Lane::Data, std::exchange(incoming_, {}));
  }
  return std::nullopt;
}

}  // namespace ferry::dsm
