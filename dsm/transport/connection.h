// Frames over one socket, which is never waited for. A frame is a 32-bit little-endian header and then its bytes. The
// header holds the size, and in its top bit the lane.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>

#include "dsm/transport/buffer_pool.h"
#include "dsm/transport/mesh.h"

namespace ferry::dsm {

enum class Lane : uint8_t { Data, Control };

class Connection {
 public:
  Connection(Descriptor socket, BufferPool& pool) : socket_(std::move(socket)), pool_(pool) {}

  int socket() const { return socket_.get(); }

  // From any thread. True if this began a backlog: then the caller sees to it that `flush` is called until it is gone.
  [[nodiscard]] bool send(Lane lane, Frame frame);
  // True if a backlog is left.
  [[nodiscard]] bool flush();

  using Sink = std::function<void(Lane, Buffer)>;
  // From one thread at a time. Empties the socket, and passes on each frame that is complete. If the connection is of
  // no further use, says why.
  std::optional<std::string> read(std::span<uint8_t> scratch, const Sink& sink);
  uint64_t bytesRead() const { return bytesRead_; }

 private:
  using Header = std::array<uint8_t, sizeof(uint32_t)>;

  size_t write(Frame first, Frame second);
  std::optional<std::string> parse(Frame bytes, const Sink& sink);
  void passOnIfComplete(const Sink& sink);

  Descriptor socket_;
  BufferPool& pool_;

  std::mutex sending_;
  std::deque<Buffer> backlog_;
  size_t flushedBytes_ = 0;  // Of the first buffer in the backlog.

  // What is still to come of the header or, once that is complete, of the frame.
  Header header_{};
  Buffer incoming_;
  std::span<uint8_t> missing_ = header_;
  uint64_t bytesRead_ = 0;
};

}  // namespace ferry::dsm
