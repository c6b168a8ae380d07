// All that nodes say to each other about channels. A connection delivers in order and loses nothing; no order holds
// between two.
#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "dsm/channels/address.h"
#include "dsm/channels/config.h"
#include "vm/api/channel_events.h"

namespace ferry::dsm::channels {

// Names a request on the node that made it.
using Ticket = uint64_t;
// Counts the places that an end has had. Zero is before the first.
using Epoch = uint64_t;

// What a program sends, or a service's state and handler. Only hosts look inside.
struct Value {
  uint8_t kind = 0;
  uint64_t bits = 0;
  std::shared_ptr<void> object = nullptr;  // Keeps it alive. It crosses beside the frame's bytes.
};

// A send that a service has put off.
struct Letter {
  Address to = 0;
  Value value;
};

// --- Between a thread's node and an end. A thread has one send under way at most, so it needs no numbering. ---

// Declared and explained in ClusterExchange.java and Exchange.java.
using api::Status;
using api::Verb;

// The answer to Close if no message is left.
constexpr uint64_t kIsEmpty = 1;
// The answer to Inspect is a node, with these above it.
constexpr uint64_t kIsSwappedBit = api::kIsSwapped;
constexpr uint64_t kIsClosedBit = api::kIsClosed;
static_assert(kMaxNodes <= kIsSwappedBit);

struct Request {
  Address address = 0;
  Verb verb = Verb::Send;
  Value value = {};
  uint64_t number = 0;
  bool isUrgent = false;  // It would rather hear NotNow than wait for a sender or a receiver.
  Ticket ticket = 0;
};
struct Reply {
  Ticket ticket = 0;
  Status status = Status::Done;
  uint64_t number = 0;
  Value value = {};
};
// Makes a request urgent, if it is still waiting. A withdrawn one gets no reply at all.
struct Hurry {
  Address address = 0;
  Ticket ticket = 0;
  bool withdraws = false;
};

// --- Leases. A credit is a place in the queue, set aside for one Data. ---

// A Send that crosses it on the way spends one of its credits, and gets no Reply. Both sides can tell: an end makes no
// Grant while it owes a Reply to a Send, and a node asks to send only when it has no credit.
struct Grant {
  Address address = 0;
  uint32_t credits = 0;
};
struct Data {
  Address address = 0;
  Value value;
};
struct Recall {
  Address address = 0;
};
struct Return {
  Address address = 0;
  uint32_t credits = 0;
};

// Data is gathered from one of these to the other.
struct Ping {};
struct Pong {};

// --- An end on its way to another node. ---

struct MovingService {
  Value body;
  std::vector<Letter> outbox;
  Address refusedBy = 0;
  bool isSwapped = false;
};
struct Arrival {
  Address address = 0;
  Epoch epoch = 0;
  uint32_t capacity = 0;
  bool isClosed = false;
  bool isPublished = false;
  bool discards = false;
  std::vector<Value> queue = {};
  std::optional<MovingService> service = {};
};

// --- To and from a table. ---

// The physical address of an end.
struct Route {
  NodeId node = 0;
  Epoch epoch = 0;
  uint32_t type = 0;  // The host's name for what the channel carries; zero for anything.
};

// Answered by a Reply with the first address, or NotNow if the table has too few left.
struct Allocate {
  Ticket ticket = 0;
  uint32_t type = 0;
  uint32_t reserved = 0;  // So many unbound addresses; or with zero, one that the sender is about to bind.
};
struct Bind {
  Address address = 0;
  Epoch epoch = 0;
};
struct Unbind {
  Address address = 0;
};
struct Lookup {
  Ticket ticket = 0;
  Address address = 0;
  Epoch stale = 0;  // The answer waits for a later place than this, so that a bounced request does not spin.
  bool faults = true;
};
struct Translation {
  Ticket ticket = 0;
  Status status = Status::Done;
  Route route = {};
};

using Message = std::variant<Request, Reply, Hurry, Grant, Data, Recall, Return, Ping, Pong, Arrival, Allocate, Bind,
                             Unbind, Lookup, Translation>;

// What one node has to say to another at one time.
using Batch = std::vector<Message>;

}  // namespace ferry::dsm::channels
