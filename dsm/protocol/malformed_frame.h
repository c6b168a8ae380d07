// How a node refuses what a peer has sent: bytes that are no message, or a message that no node in its place could have
// sent. The job then ends, so the state that the message has left behind does not matter.
#pragma once

#include <exception>

namespace ferry::dsm {

struct MalformedFrame : std::exception {
  const char* what() const noexcept override { return "a message that makes no sense"; }
};

// For what depends on a peer's word. FERRY_ASSERT is for what depends on this node alone.
inline void require(bool makesSense) {
  if (!makesSense) [[unlikely]] {
    throw MalformedFrame();
  }
}

}  // namespace ferry::dsm
