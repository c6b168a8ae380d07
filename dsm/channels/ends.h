// The side that answers: the ends on this node. A message only records what is wanted, and `settle` then does all that
// can be done, so no order of arrival is a special case.
//
// One node at a time may hold a lease, and send without asking. Since another sender, a close, a move and a time-out
// all wait for that lease to end, a channel behaves as one queue in one place, whatever is in flight.
#pragma once

#include "dsm/channels/services.h"

namespace ferry::dsm::channels {

class Ends {
 public:
  Ends(Context& context, Services& services) : context_(context), services_(services), owed_(context.nodes) {}

  void create(Address address, uint32_t capacity);

  void on(NodeId from, Request& request);
  void on(NodeId from, const Hurry& hurry);
  void on(NodeId from, Data& data);
  void on(NodeId from, const Return& returned);
  void on(NodeId from, Arrival& arrival);

  // For a thread of this node, unless it has to wait. The end may be gone after either of these two.
  bool takeMessage(End& end, Value& message);
  void settle(End& end);
  // A frame is about to go to the node, so credits travel for nothing.
  void payOwedCredits(NodeId node);

 private:
  void control(End& end, const Caller& caller);
  void addReceiver(End& end, Caller caller);
  void handOut(End& end);
  bool admitSender(End& end);
  void accept(End& end, Caller& sender);
  void closeIfDue(End& end);
  void settleLease(End& end);
  bool mustRecall(const End& end) const;
  uint32_t creditsDue(const End& end) const;
  void grant(End& end);
  void ship(End& end);
  void remove(End& end, Status toCallers);
  void answerAll(std::list<Caller>& callers, Status status, uint64_t number = 0);
  void answerAll(Callers& callers, Status status);

  Context& context_;
  Services& services_;
  std::vector<std::vector<Address>> owed_;  // By lessee.
};

}  // namespace ferry::dsm::channels
