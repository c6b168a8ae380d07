// A visit is a Java method that a proxy runs for its thread, because the method's data is on the proxy's node. The
// program must not be able to tell, so whatever depends on where a thread runs asks the visit.
#pragma once

#include "vm/threads/stack_walk.h"

namespace ferry::vm {

class Visit {
 public:
  // A wait shows in Thread.getState only after this long, since that moves the Thread object here.
  static constexpr int64_t kQuietNanos = 25'000'000;

  // Of the calling OS thread. Null unless it is a proxy on a visit.
  static Visit* current();

  // The node of the thread that has made the call.
  virtual uint16_t home() const = 0;
  // If not, the VM need not fetch the Thread object to read its interrupt status.
  virtual bool mayBeInterrupted() const = 0;
  // As vm::park.
  virtual void park(Thread& proxy, int64_t deadlineNanos) = 0;

 protected:
  Visit();
  ~Visit();
};

// As walkStack, for the current thread. On a visit it goes on with the frames at home, and may collect before it
// starts.
void walkWholeStack(Thread& thread, const std::function<bool(CodePosition)>& visit);

}  // namespace ferry::vm
