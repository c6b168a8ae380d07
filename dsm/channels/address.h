// The virtual addresses of channels.
#pragma once

#include <java_api.h>

#include "dsm/protocol/ids.h"

namespace ferry::dsm::channels {

// [ the node that translates it | an index into that node's table ]. An index is never used twice, so an address that
// has gone stale cannot reach a stranger.
using Address = uint64_t;

// Small numbers, which a program might pass by mistake, are never addresses.
constexpr uint64_t kFirstIndex = uint64_t{1} << api::kReservedBits;

constexpr Address firstAddressOf(NodeId translator) { return uint64_t{translator} << api::kIndexBits | kFirstIndex; }
constexpr NodeId translatorOf(Address address) { return address >> api::kIndexBits; }

}  // namespace ferry::dsm::channels
