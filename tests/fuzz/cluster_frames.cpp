// The bytes as a stream of frames, and as one frame of messages. A message has exactly one encoding.
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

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

void checkStream(std::span<const uint8_t> stream) {
  int ends[2];
  FERRY_ASSERT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  Descriptor writer(ends[1]);
  BufferPool pool;
  Connection connection(Descriptor(ends[0]), pool);
  send(writer.get(), stream.data(), stream.size(), MSG_DONTWAIT);
  std::array<uint8_t, 19> scratch;  // Small, so that headers and frames arrive in pieces.
  connection.read(scratch, [](Lane /*lane*/, Buffer frame) { checkMessages(frame.bytes()); });
}

}  // namespace
}  // namespace ferry::dsm

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ferry::dsm::checkMessages({data, size});
  // The header of a frame may ask for 1 GB, which is slow to map under a sanitizer.
  if (size >= 4 && size < 256 && data[2] == 0 && (data[3] & 0x7f) == 0) ferry::dsm::checkStream({data, size});
  return 0;
}
