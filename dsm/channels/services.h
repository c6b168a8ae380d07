// Shares this node's slots among its services, as a pager shares frames among pages, and sends what they have put off.
//
// Invariant: a service has a slot only while it is running or idle, and an idle one loses it to whoever is in line. So
// nothing that waits on a channel can keep the service that it waits for from running.
#pragma once

#include "dsm/channels/faults.h"
#include "dsm/channels/requests.h"

namespace ferry::dsm::channels {

class Services {
 public:
  Services(Context& context, Requests& requests, Faults& faults)
      : context_(context), requests_(requests), faults_(faults) {}

  // Does what the end's service can do now, which may take a message from the queue.
  void advance(End& end);
  // Gives free slots, and those of idle services, to the services in line.
  void fillSlots();
  // The service is leaving this node, or has ended.
  void remove(End& end);

  // As in Exchange.
  void finish(Address service, bool hasFailed);
  void finishFault(Address service);
  void pause(Address service);
  void resume(Address service, Completion completion);
  void putOff(Address service, Letter letter);

  bool isIdle() const { return line_.empty() && resident_.size() == usedSlots_; }

 private:
  using Phase = Service::Phase;

  void sendOutbox(End& end);
  void advanceIdle(End& end);
  void startTask(End& end);
  void takeSlot(End& end);
  void leaveSlot(End& end, Phase phase);
  void swapOut(End& end);

  Context& context_;
  Requests& requests_;
  Faults& faults_;
  unsigned usedSlots_ = 0;
  std::deque<Address> resident_;  // The idle ones, and the longest idle first.
  std::deque<Address> line_;      // It may still name some that have stepped out of it.
};

}  // namespace ferry::dsm::channels
