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
// lasts for a month even if two nodes do nothing else.
using Version = uint64_t;
using Sequence = uint64_t;
constexpr unsigned kVersionBits = 38;
constexpr unsigned kCounterBits = 43;

constexpr unsigned kNodeBits = 8;
constexpr NodeId kMaxNodes = 1U << kNodeBits;
constexpr NodeId kMaster = 0;

constexpr unsigned kMemberBits = 8;
constexpr unsigned kIdsPerGroup = 1U << kMemberBits;

// A unit is what the protocol moves: an object, one chunk of an array, or a group of small objects. The node that
// exports an object numbers its units consecutively and never reuses a number. The first unit also names the object,
// for monitors and threads.
//
// Groups are numbered apart. The ids that follow a group's own name its members, so that any node can tell which unit
// has a member's data. A member has a token of its own, and dies on its own.
struct UnitId {
  static constexpr uint64_t kGroupBit = uint64_t{1} << 62;

  uint64_t bits = 0;

  static constexpr UnitId of(NodeId exporter, uint64_t serial) { return {serial << kNodeBits | exporter}; }
  static constexpr UnitId ofGroup(NodeId exporter, uint64_t serial) {
    return {of(exporter, serial << kMemberBits).bits | kGroupBit};
  }

  constexpr NodeId exporter() const { return bits % kMaxNodes; }
  constexpr uint64_t serial() const {
    return (bits & ~kGroupBit) >> (isGrouped() ? kNodeBits + kMemberBits : kNodeBits);
  }
  constexpr UnitId chunk(uint64_t index) const { return {bits + (index << kNodeBits)}; }

  // It names a group, or a member of one.
  constexpr bool isGrouped() const { return (bits & kGroupBit) != 0; }
  constexpr bool isGroup() const { return isGrouped() && memberIndex() == 0; }
  // Counts from 1. Zero for all but members.
  constexpr unsigned memberIndex() const { return isGrouped() ? (bits >> kNodeBits) % kIdsPerGroup : 0; }
  constexpr UnitId member(unsigned index) const { return chunk(index); }
  // A member's group. Anything else is its own.
  constexpr UnitId dataUnit() const { return {bits - (uint64_t{memberIndex()} << kNodeBits)}; }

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
