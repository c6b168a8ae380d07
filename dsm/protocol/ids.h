// The names that nodes share.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ferry::dsm {

using NodeId = uint16_t;
using ThreadId = uint32_t;  // Meaningful on the thread's own node.
using Bytes = std::vector<uint8_t>;

// Versions and sequence numbers only grow. A unit's version does so once in a network round trip at most, and thus
// lasts for a year even if two nodes do nothing else.
using Version = uint64_t;
using Sequence = uint64_t;
constexpr unsigned kVersionBits = 40;
constexpr unsigned kCounterBits = 43;

constexpr unsigned kNodeBits = 8;
constexpr NodeId kMaxNodes = 1U << kNodeBits;
constexpr NodeId kMaster = 0;

// A unit is what the protocol moves: an object, or one chunk of an array. The node that exports an object numbers
// its units consecutively and never reuses a number. The first unit also names the object, for monitors and threads.
struct UnitId {
  uint64_t bits = 0;

  static constexpr UnitId of(NodeId exporter, uint64_t serial) { return {serial << kNodeBits | exporter}; }
  constexpr NodeId exporter() const { return bits % kMaxNodes; }
  constexpr UnitId chunk(uint64_t index) const { return {bits + (index << kNodeBits)}; }

  auto operator<=>(const UnitId&) const = default;
};

struct Access {
  bool writes = false;
  bool synchronizes = false;  // Volatile, opaque or atomic.

  bool operator==(const Access&) const = default;
};

// A member of a monitor's wait set.
struct Waiter {
  NodeId node = 0;
  ThreadId thread = 0;

  bool operator==(const Waiter&) const = default;
};

enum class Signal : uint8_t { Start, Unpark, Interrupt };

}  // namespace ferry::dsm
