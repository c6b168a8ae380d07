// What channels tell --trace and --stats, whether the Java package runs them on one node or the cluster does.
#pragma once

#include <cstdint>

namespace ferry::vm {

// In the order of ferry.LocalExchange.Event.
enum class ChannelEvent : uint8_t {
  Open,
  Send,
  Close,
  Translation,
  Fault,
  SwapIn,
  SwapOut,
  Stall,
  Failure,
  Move,
  CacheHit,
  Recall,
};

// An address has the number of a node above this many bits of index.
constexpr unsigned kChannelIndexBits = 48;

// `peer` is the other node that the event concerns, or this one. Thread-safe.
void noteChannelEvent(ChannelEvent event, uint64_t address, unsigned peer);

}  // namespace ferry::vm
