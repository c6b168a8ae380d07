// The physical end of a channel: its queue, those who wait at it, and the service behind it, if any. It is on one node
// at a time, or in one Arrival.
//
// Invariant: the queue and the lessee's credits together never exceed the capacity. Whoever else sends, and whatever
// must know that nothing is in flight, waits until those credits have been spent or returned.
#pragma once

#include <list>
#include <utility>

#include "dsm/channels/host.h"

namespace ferry::dsm::channels {

// A computing unit. It has no stack between two messages, so this is all that moves or is swapped.
struct Service {
  enum class Phase : uint8_t {
    Swapped,   // No slot, and a message is a fault.
    Faulted,   // The fault is with its handler.
    Aside,     // No slot, and no fault is needed to get one: it is new here, stalled, or has had its turn.
    Queued,    // In line for a slot.
    Resident,  // In a slot, and idle.
    Running,
    Paused,    // Its handler waits on a channel, and keeps a thread but no slot.
    Resuming,  // The same, and in line.
  };

  // A task is under way, which keeps the service on this node.
  bool isBusy() const { return phase == Phase::Faulted || phase >= Phase::Running; }
  bool isSwapped() const { return phase <= Phase::Faulted || wantsSwap; }

  Value body;
  Phase phase = Phase::Aside;
  bool wantsSwap = false;
  unsigned messagesThisTurn = 0;
  std::list<Letter> outbox = {};
  Ticket sending = 0;  // The request for the first of them.
  Address refusedBy = 0;
  Completion onResume = nullptr;
};

// A request that waits at an end.
struct Caller {
  NodeId node = 0;
  Request request;
};

// The urgent are kept apart, so that they are found without a look at thousands of stalled services.
struct Callers {
  bool empty() const { return patient.empty() && urgent.empty(); }
  void add(Caller caller) { (caller.request.isUrgent ? urgent : patient).push_back(std::move(caller)); }
  std::list<Caller>& next() { return patient.empty() ? urgent : patient; }

  std::list<Caller> patient;
  std::list<Caller> urgent;
};

// Counts how often in a row the same node has done something.
struct Streak {
  unsigned extend(NodeId by) { return length = std::exchange(node, by) == by ? length + 1 : 1; }

  NodeId node = 0;
  unsigned length = 0;
};

struct Lease {
  NodeId lessee = 0;
  uint32_t credits = 0;   // Granted, and neither spent nor returned as far as the end has heard.
  bool isActive = false;  // The lessee gets more as places come free.
  bool isRecalled = false;
  bool isOwed = false;  // More will ride on the next frame to the lessee.
  bool hasConflicted = false;
};

struct End {
  size_t room() const { return capacity - queue.size() - lease.credits; }

  Address address = 0;
  Epoch epoch = 0;
  uint32_t capacity = 0;
  bool isClosed = false;
  bool isPublished = false;
  bool discards = false;  // Nobody will ever receive, so it closes and drops its messages.
  std::optional<NodeId> destination = {};

  std::list<Value> queue = {};
  Lease lease = {};
  Streak sends = {};
  Streak receives = {};
  Callers senders = {};
  Callers receivers = {};
  std::list<Caller> closers = {};
  std::list<Caller> joiners = {};
  std::unique_ptr<Service> service = nullptr;
};

}  // namespace ferry::dsm::channels
