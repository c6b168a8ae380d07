// Messages as bytes. The first byte holds the kind of the body in its low five bits, and above them a bit each for
// notices, clock and copies. Those that are present follow, then the body. Every number is an unsigned LEB128 in its
// shortest form, and a list begins with its length. So a message has exactly one encoding.
#pragma once

#include <span>
#include <string_view>

#include "dsm/protocol/message.h"

namespace ferry::dsm {

// Appends to `out`.
void encode(const Message& message, Bytes& out);

// The same, but the elements of copies are not copied. Each is to be sent before the byte at its offset in `out`.
struct Splice {
  size_t offset;
  std::span<const uint8_t> elements;
};
void encode(const Message& message, Bytes& out, std::vector<Splice>& splices);

// Nothing unless the bytes are one or more whole messages, which name no node outside the cluster. The elements of
// their copies lie in `bytes`.
std::optional<std::vector<Message>> decode(std::span<const uint8_t> bytes, NodeId nodes);

std::string_view nameOf(const Body& body);

}  // namespace ferry::dsm
