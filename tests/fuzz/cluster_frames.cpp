// The bytes as a stream of frames, and as one frame of messages. A message has exactly one encoding.
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "dsm/protocol/wire.h"
#include "dsm/transport/connection.h"
#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

void checkMessages(std::span<const uint8_t> frame) {
  constexpr NodeId kNodes = 200;
  std::optional<std::vector<Message>> messages = decode(frame, kNodes);
  if (!messages) return;
  Bytes again;
  for (const Message& message : *messages) encode(message, again);
  FERRY_ASSERT(std::ranges::equal(frame, again));
}

// A header may ask for more memory than a sanitizer gives, so each size is cut down to its lowest byte.
Bytes withSmallFrames(std::span<const uint8_t> input) {
  Bytes stream(input.begin(), input.end());
  for (size_t at = 0; at + sizeof(FrameHeader) <= stream.size();) {
    FrameHeader header{};
    std::memcpy(&header, &stream[at], sizeof header);
    header.size &= UINT8_MAX;
    std::memcpy(&stream[at], &header, sizeof header);
    at += sizeof header + header.size;
  }
  return stream;
}

void checkStream(std::span<const uint8_t> input) {
  Bytes stream = withSmallFrames(input);
  int ends[2];
  FERRY_ASSERT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  os::FileDescriptor writer(ends[1]);
  BufferPool pool;
  JobClock clock(JobClock::Kind::Shared);
  Connection connection({os::FileDescriptor(ends[0]), nullptr}, pool, clock);
  send(writer.get(), stream.data(), stream.size(), MSG_DONTWAIT);
  std::array<uint8_t, 19> scratch;  // Small, so that headers and frames arrive in pieces.
  connection.read(scratch, [](Lane /*lane*/, Buffer frame) { checkMessages(frame.bytes()); });
}

}  // namespace
}  // namespace ferry::dsm

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ferry::dsm::checkMessages({data, size});
  if (size < 256) ferry::dsm::checkStream({data, size});
  return 0;
}
