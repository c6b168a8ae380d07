// What channels tell --trace and --stats, whether the Java package runs them on one node or the cluster does.
#pragma once

#include <java_api.h>

#include <cstdint>

namespace ferry::vm {

// Declared in LocalExchange.java.
using ChannelEvent = api::Event;

// `peer` is the other node that the event concerns, or this one. Thread-safe.
void noteChannelEvent(ChannelEvent event, uint64_t address, unsigned peer);

}  // namespace ferry::vm
