// A batch as bytes: its length, then each message as its kind and its fields in order. A number is as it is in memory,
// since a peer has proved that it is this build. Objects are listed apart, since only a host knows how to send one.
#pragma once

#include <span>

#include "dsm/channels/message.h"

namespace ferry::dsm::channels {

using Objects = std::vector<std::shared_ptr<void>>;

// The output arguments of these are empty to begin with, and are passed in for their memory.
void encode(const Batch& batch, Bytes& bytes, Objects& objects);
Objects objectsIn(const Batch& batch);
void forEachValue(const Batch& batch, void (*visit)(const Value&));
// False if the bytes are no batch, or one with another number of objects.
[[nodiscard]] bool decode(std::span<const uint8_t> bytes, Objects objects, Batch& batch);

}  // namespace ferry::dsm::channels
