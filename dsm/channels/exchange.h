// One node's share of all channels and services, as a state machine: an event goes in, and batches for other nodes,
// completions and tasks come out. It has no sockets, threads or clock, and never looks inside a value.
// docs/internals/channels.md explains the protocol.
//
// The caller serializes events, and none of them blocks. It also keeps the time: a time-out is a call of `hurry`.
#pragma once

#include "dsm/channels/ends.h"
#include "dsm/channels/table.h"

namespace ferry::dsm::channels {

class Exchange {
 public:
  Exchange(NodeId self, NodeId nodes, const Config& config, Host& host) : context_(self, nodes, config, host) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  // --- The network. The host empties the batches after an event, though it may let other events come first. ---

  void receive(NodeId from, Batch& batch);
  // The nodes for which there is a batch.
  const std::vector<NodeId>& addressees() const { return context_.links.addressees(); }
  const Batch& peekBatch(NodeId to) const { return context_.links.peek(to); }
  // Batches must be sent in the order in which they are taken. If more Data is expected at once, that is gathered.
  void takeBatch(NodeId to, bool expectsMore, Batch& batch);

  // --- For any thread. ---

  // These two complete with an address: of a new end on this node, and the first of a range that has no ends yet.
  void open(uint32_t type, uint32_t capacity, Completion completion);
  void reserve(uint32_t type, uint32_t count, Completion completion);
  Ticket request(Request request, Completion completion);
  // Shortcuts for a Send on credit, and for a Receive from a queue on this node. They do nothing if that is not the
  // case.
  bool trySend(Address address, Value& value) { return requests_.spendCredit(address, value); }
  bool tryReceive(Address address, Value& value);
  // Its time is up, or its thread was interrupted. It completes soon, and with NotNow only if it has had no effect.
  void hurry(Ticket ticket);
  // For a Peek or a Join, which have no effect. It never completes.
  void withdraw(Ticket ticket);

  // --- For the thread that runs a task. ---

  void finish(const Task& task, bool hasFailed);
  // Around a wait that may be long. A service gives up its slot, and gets one back once its outbox is empty.
  void pause(const Task& task);
  void resume(const Task& task, Completion completion);
  // For a send that found the channel full, and for every later one while there is a backlog.
  void putOff(const Task& task, Letter letter);
  size_t backlog(const Task& task) const { return context_.ends.at(task.address).service->outbox.size(); }
  // Gives the address of an UnboundFault its end, once.
  void bind(const Task& task, uint32_t capacity);

  // --- For statistics and tests. ---

  const std::unordered_map<Address, End>& ends() const { return context_.ends; }
  size_t tableEntries() const { return table_.size(); }
  size_t cachedRoutes() const { return requests_.cachedRoutes(); }
  // Nothing is asked for, held back or running.
  bool isIdle() const { return requests_.isIdle() && table_.isIdle() && faults_.isIdle() && services_.isIdle(); }

 private:
  void dispatch(NodeId from, Message& message);
  // Ends every event.
  void settle();

  Context context_;
  Faults faults_{context_};
  Table table_{context_, faults_};
  Requests requests_{context_};
  Services services_{context_, requests_, faults_};
  Ends ends_{context_, services_};
};

}  // namespace ferry::dsm::channels
