// What an Exchange asks of the process around it: the VM, or the simulator.
//
// These are called from inside an event, under the lock that serializes events. None may block or start another event.
#pragma once

#include <functional>

#include "dsm/channels/message.h"

namespace ferry::dsm::channels {

using Event = vm::ChannelEvent;

// Hears the outcome of a request, perhaps before the event that made it returns.
using Completion = std::function<void(Reply&)>;

// Work for a thread. The Exchange decides how many of them run.
struct Task {
  enum class Kind : uint8_t {
    Message,       // Give the message to the service's handler.
    Refusal,       // Fail the service: a send that it had put off was refused.
    SwappedFault,  // Give the fault to the program's handler. The service is swapped in afterwards.
    UnboundFault,  // The same. The senders are refused, unless the handler has called Exchange::bind.
    Lookups,       // Nothing but finishing it, which is the name server's turn.
  };

  bool isOfService() const { return kind == Kind::Message || kind == Kind::Refusal; }

  Kind kind = Kind::Message;
  Address address = 0;
  Value service = {};
  Value message = {};
  Address refusedBy = 0;
};

class Host {
 public:
  // Answered by Exchange::finish.
  virtual void run(Task task) = 0;
  virtual void note(Event event, Address address, NodeId peer) = 0;

 protected:
  ~Host() = default;
};

}  // namespace ferry::dsm::channels
