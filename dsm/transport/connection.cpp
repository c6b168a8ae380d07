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

// Joining two short parts here costs less than having the kernel gather them. This and `read` go past the C library,
// whose functions spend two atomic operations on being points of cancellation.
ssize_t sendBoth(int socket, Frame first, Frame second) {
  constexpr int kFlags = MSG_DONTWAIT | MSG_NOSIGNAL;
  if (std::array<uint8_t, 512> joined; first.size() + second.size() <= joined.size()) {
    std::ranges::copy(second, std::ranges::copy(first, joined.data()).out);
    return syscall(SYS_sendto, socket, joined.data(), first.size() + second.size(), kFlags, nullptr, 0);
  }
  std::array parts = {iovec{const_cast<uint8_t*>(first.data()), first.size()},
                      iovec{const_cast<uint8_t*>(second.data()), second.size()}};
  msghdr message{};
  message.msg_iov = parts.data();
  message.msg_iovlen = parts.size();
  return sendmsg(socket, &message, kFlags);
}

}  // namespace

bool Connection::send(Lane lane, Frame frame) {
  std::lock_guard lock(sending_);
  return sendInOrder(lane, frame);
}

bool Connection::sendHeartbeat() {
  std::unique_lock lock(sending_, std::try_to_lock);
  return lock.owns_lock() && sendInOrder(Lane::Control, {});
}

bool Connection::sendInOrder(Lane lane, Frame frame) {
  FrameHeader header{.size = frame.size(), .isControl = lane == Lane::Control, .stamp = clock_.stamp()};
  Frame head(reinterpret_cast<const uint8_t*>(&header), sizeof header);
  bool needsFlush = false;
  while (!head.empty() || !frame.empty()) {
    Frame piece = frame.first(std::min(frame.size(), link_.tls != nullptr ? kEncryptedPieceBytes : kPieceBytes));
    if (link_.tls != nullptr) {
      records_.clear();
      link_.tls->encrypt(head, piece, records_);
      needsFlush |= writeOrQueue(records_, {});
    } else {
      needsFlush |= writeOrQueue(head, piece);
    }
    head = {};
    frame = frame.subspan(piece.size());
  }
  return needsFlush;
}

// A sender works off the backlog too, so a large frame flows while it is still being queued.
bool Connection::writeOrQueue(Frame first, Frame second) {
  std::lock_guard lock(writing_);
  writeBacklog();
  size_t written = backlog_.empty() ? write(first, second) : 0;
  if (written == first.size() + second.size()) return false;

  Frame restOfFirst = first.subspan(std::min(written, first.size()));
  Frame restOfSecond = second.subspan(written - std::min(written, first.size()));
  Buffer& rest = backlog_.emplace_back(pool_.take(restOfFirst.size() + restOfSecond.size()));
  std::ranges::copy(restOfSecond, std::ranges::copy(restOfFirst, rest.data.get()).out);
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
    flushedBytes_ += write(backlog_.front().bytes().subspan(flushedBytes_), {});
    if (flushedBytes_ < backlog_.front().size) return;
    flushedBytes_ = 0;
    pool_.give(std::move(backlog_.front()));
    backlog_.pop_front();
  }
}

// A broken connection swallows everything. It is for the reader to report it.
size_t Connection::write(Frame first, Frame second) {
  ssize_t written = sendBoth(socket(), first, second);
  if (written >= 0) {
    bytesWritten_ += written;
    return written;
  }
  if (errno == EAGAIN) return 0;
  shutdown(socket(), SHUT_RDWR);
  return first.size() + second.size();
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
