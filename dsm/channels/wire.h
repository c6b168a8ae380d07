// A batch as bytes: its length, then each message as its kind and its fields in order. Every number is an unsigned
// LEB128. The objects of its values are listed apart, since only a host knows how to send one.
#pragma once

#include <span>

#include "dsm/channels/message.h"

namespace ferry::dsm::channels {

using Objects = std::vector<std::shared_ptr<void>>;

// Appends to both.
void encode(const Batch& batch, Bytes& bytes, Objects& objects);
Objects objectsIn(const Batch& batch);
// In place of what the batch has.
void decode(std::span<const uint8_t> bytes, Objects objects, Batch& batch);

}  // namespace ferry::dsm::channels
