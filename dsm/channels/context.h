// What the parts of an Exchange share. They do not call back into each other: a part sends a message, to this node as
// to any other, or marks an end as changed, and the Exchange works through both before the event ends.
#pragma once

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "dsm/channels/end.h"
#include "dsm/channels/links.h"
#include "dsm/protocol/malformed_frame.h"
#include "gc/base/assert.h"

namespace ferry::dsm::channels {

struct Context {
  Context(NodeId self, NodeId nodes, const Config& config, Host& host)
      : self(self), nodes(nodes), config(config), host(host), links(nodes, config.messagesPerFrame) {}

  void send(NodeId to, Message&& message) {
    if (to == self) return loopback.push_back(std::move(message));
    links.send(to, std::move(message));
  }

  void reply(const Caller& caller, Status status, uint64_t number = 0, Value value = {}) {
    send(caller.node, Reply{caller.request.ticket, status, number, std::move(value)});
  }

  // Null if it is not on this node.
  End* findEnd(Address address) {
    auto found = ends.find(address);
    return found != ends.end() ? &found->second : nullptr;
  }

  // For an end that must be here, and is about to change.
  End& change(Address address) {
    if (changed.empty() || changed.back() != address) changed.push_back(address);
    End* end = findEnd(address);
    require(end != nullptr);
    return *end;
  }

  bool isLeaving(const End& end) const { return end.destination && end.queue.size() <= config.longestMovingQueue; }

  void note(Event event, Address address) { host.note(event, address, self); }

  const NodeId self;
  const NodeId nodes;
  const Config config;
  Host& host;

  std::unordered_map<Address, End> ends;
  std::deque<Address> changed;
  std::deque<Message> loopback;
  Links links;
};

}  // namespace ferry::dsm::channels
