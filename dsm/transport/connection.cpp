#include "dsm/transport/connection.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

constexpr uint32_t kControlBit = 1U << 31;
static_assert(std::endian::native == std::endian::little && kMaxFrameBytes < kControlBit);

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
  if (frame.size() > kMaxFrameBytes) fatal("a message between nodes cannot be larger than 1 GB");
  auto header = std::bit_cast<Header>(static_cast<uint32_t>(frame.size()) | (lane == Lane::Control ? kControlBit : 0));

  std::lock_guard lock(sending_);
  bool hadBacklog = !backlog_.empty();
  size_t written = hadBacklog ? 0 : write(header, frame);
  if (written == header.size() + frame.size()) return false;

  Frame restOfHeader = Frame(header).subspan(std::min(written, header.size()));
  Frame restOfFrame = frame.subspan(written - std::min(written, header.size()));
  Buffer& rest = backlog_.emplace_back(pool_.take(restOfHeader.size() + restOfFrame.size()));
  std::ranges::copy(restOfFrame, std::ranges::copy(restOfHeader, rest.data.get()).out);
  return !hadBacklog;
}

bool Connection::flush() {
  std::lock_guard lock(sending_);
  for (; !backlog_.empty(); backlog_.pop_front()) {
    flushedBytes_ += write(backlog_.front().bytes().subspan(flushedBytes_), {});
    if (flushedBytes_ < backlog_.front().size) return true;
    flushedBytes_ = 0;
    pool_.give(std::move(backlog_.front()));
  }
  return false;
}

// A broken connection swallows everything. It is for the reader to report it.
size_t Connection::write(Frame first, Frame second) {
  ssize_t written = sendBoth(socket(), first, second);
  if (written >= 0) return written;
  if (errno == EAGAIN) return 0;
  shutdown(socket(), SHUT_RDWR);
  return first.size() + second.size();
}

std::optional<std::string> Connection::read(std::span<uint8_t> scratch, const Sink& sink) {
  while (true) {
    bool isInPlace = missing_.size() >= scratch.size();
    std::span target = isInPlace ? missing_ : scratch;
    ssize_t count = syscall(SYS_recvfrom, socket(), target.data(), target.size(), MSG_DONTWAIT, nullptr, nullptr);
    if (count < 0 && errno == EAGAIN) return std::nullopt;
    if (count == 0 || (count < 0 && errno == ECONNRESET)) return "closed its connection";
    if (count < 0) return fmt::format("cannot be reached ({})", std::strerror(errno));

    bytesRead_ += count;
    if (isInPlace) {
      missing_ = missing_.subspan(count);
      passOnIfComplete(sink);
    } else if (auto problem = parse(scratch.first(count), sink)) {
      return problem;
    }
    if (std::cmp_less(count, target.size())) return std::nullopt;
  }
}

std::optional<std::string> Connection::parse(Frame bytes, const Sink& sink) {
  while (!bytes.empty()) {
    size_t count = std::min(bytes.size(), missing_.size());
    std::memcpy(missing_.data(), bytes.data(), count);
    bytes = bytes.subspan(count);
    missing_ = missing_.subspan(count);
    if (missing_.empty() && incoming_.data == nullptr) {
      size_t size = std::bit_cast<uint32_t>(header_) & ~kControlBit;
      if (size > kMaxFrameBytes) return fmt::format("sent an oversized frame of {} bytes", size);
      incoming_ = pool_.take(size);
      missing_ = incoming_.bytes();
    }
    passOnIfComplete(sink);
  }
  return std::nullopt;
}

void Connection::passOnIfComplete(const Sink& sink) {
  if (!missing_.empty()) return;
  missing_ = header_;
  sink((std::bit_cast<uint32_t>(header_) & kControlBit) != 0 ? Lane::Control : Lane::Data,
       std::exchange(incoming_, {}));
}

}  // namespace ferry::dsm
