// Frames over one socket, which is never waited for. A frame is a FrameHeader and then its bytes. With TLS, that
// stream is cut into records.
//
// A frame may be as large as a Java array, and take many seconds to pass. So it is handled in pieces, and whatever the
// mesh's I/O thread calls takes a bounded time.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>

#include "dsm/transport/buffer_pool.h"
#include "dsm/transport/mesh.h"

namespace ferry::dsm {

enum class Lane : uint8_t { Data, Control };

// It crosses the wire as it lies in memory.
struct FrameHeader {
  uint64_t size : 63;
  uint64_t isControl : 1;
  int64_t stamp;  // Of the sender's JobClock.
};

class Connection {
 public:
  Connection(Link link, BufferPool& pool, JobClock& clock) : link_(std::move(link)), pool_(pool), clock_(clock) {}

  int socket() const { return link_.socket.get(); }

  // From any thread. If it returns true, the caller sees to it that `flush` is called until the backlog is gone.
  [[nodiscard]] bool send(Lane lane, std::span<const Frame> parts);
  // Sends an empty control frame, unless another frame is on its way out, which is as good a sign of life.
  [[nodiscard]] bool sendHeartbeat();
  // True if a backlog is left.
  [[nodiscard]] bool flush();
  uint64_t bytesWritten() const { return bytesWritten_; }

  using Sink = std::function<void(Lane, Buffer)>;
  // From one thread at a time. Empties the socket, or stops after about `mostBytes`, and passes on each frame that is
  // complete. If the connection is of no further use, says why.
  std::optional<std::string> read(std::span<uint8_t> scratch, const Sink& sink, size_t mostBytes = SIZE_MAX);
  // With TLS, only those that are known to come from the peer.
  uint64_t bytesRead() const { return bytesRead_; }

 private:
  bool sendInOrder(Lane lane, std::span<const Frame> parts);
  bool sendPiece();
  bool writeOrQueue(std::span<const Frame> parts);
  void writeBacklog();
  size_t write(std::span<const Frame> parts);

  std::optional<std::string> decrypt(Frame records, const Sink& sink);
  std::optional<std::string> parse(Frame bytes, const Sink& sink);
  std::optional<std::string> advance(size_t count, const Sink& sink);
  std::span<uint8_t> headerBytes() { return {reinterpret_cast<uint8_t*>(&header_), sizeof header_}; }

  Link link_;
  BufferPool& pool_;
  JobClock& clock_;

  std::mutex sending_;        // Held for a whole frame.
  std::vector<Frame> piece_;  // That is being sent.
  Bytes records_;             // The same, encrypted.

  std::mutex writing_;  // Held for one piece.
  std::deque<Buffer> backlog_;
  size_t flushedBytes_ = 0;  // Of the first buffer in the backlog.
  bool isFlushDue_ = false;
  std::atomic<uint64_t> bytesWritten_ = 0;

  // What is still to come of the header or, once that is complete, of the frame.
  FrameHeader header_{};
  Buffer incoming_;
  std::span<uint8_t> missing_ = headerBytes();
  uint64_t bytesRead_ = 0;
};

}  // namespace ferry::dsm
