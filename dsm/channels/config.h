// The choices of one run. Every node has the same.
#pragma once

#include <java_api.h>

#include <cstddef>
#include <cstdint>

namespace ferry::dsm::channels {

// The three schemes of Schirmer's paper.
enum class Scheme : uint8_t {
  Distributed,  // Each node has the table of the channels that it opened, and answers as a frame comes in.
  Central,      // Node 0 has the only table, and answers in the same way.
  Explicit,     // The last node has the only table, and a computing unit of its own answers: a name server.
};

struct Config {
  Scheme scheme = Scheme::Distributed;
  bool caches = true;  // Without the cache there are no leases either, since a lease names a node.
  unsigned slots = api::kDefaultSlots;

  size_t cachedRoutes = 1U << 17;
  size_t messagesPerFrame = 256;  // While a stream is being gathered.
  uint32_t creditsPerLease = 4096;
  unsigned sendsBeforeLease = 2;         // In a row from one node.
  unsigned sendsAfterConflict = 16;      // The same, once a lease has been in another sender's way.
  unsigned receivesBeforeMove = 8;       // In a row from one node, which the end then moves to.
  size_t longestMovingQueue = 1U << 20;  // An end moves in one frame, so it stays until it has no more than this.
  // For a service, while others wait for a slot.
  unsigned messagesPerTurn = api::kMessagesPerTurn;

  // Only tests turn this off, to show that it is needed.
  bool recallsForOtherSenders = true;
};

}  // namespace ferry::dsm::channels
