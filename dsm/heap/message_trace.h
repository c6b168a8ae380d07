// Follows the messages about the classes of --trace-filter from their sender to their receiver, so that a report can
// draw them. Without a filter it does nothing. The caller has the shared heap's lock.
//
// Invariant: both ends count every message of a connection, which keeps its order. So they give a message the same
// serial number, and nothing is added to what is sent.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dsm/heap/shared_objects.h"
#include "dsm/protocol/message.h"

namespace ferry::dsm {

class MessageTrace {
 public:
  MessageTrace(const SharedObjects& objects, size_t nodes) : objects_(objects), peers_(nodes) {}

  void noteSent(NodeId to, std::span<const Message> frame);
  void noteArrived(NodeId from, std::span<const Message> frame);

 private:
  struct Part {
    UnitId unit;
    std::string_view role;  // "subject", "copy" or "notice".
    Version version = 0;
  };

  struct Direction {
    uint64_t serial = 0;
    std::optional<UnitId> lastPushed;  // A PushAck names nothing, and is about what the Push was about.
  };

  struct Peer {
    Direction out;
    Direction in;
  };

  // Counts the message, and returns those of its parts that are about objects which the filter lets through.
  std::vector<Part> follow(const Message& message, Direction& along, const Direction& back) const;
  void emit(std::string_view event, std::string_view peerKey, NodeId peer, uint64_t serial, const Body& body,
            const Part& part) const;

  const SharedObjects& objects_;
  std::vector<Peer> peers_;
};

}  // namespace ferry::dsm
