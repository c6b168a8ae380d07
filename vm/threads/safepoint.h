// Stopping threads: all together, or one at a time. Only one thread stops others at any moment.
#pragma once

#include <functional>
#include <span>

#include "vm/threads/thread.h"

namespace ferry::vm {

// While it exists, no other thread stops any, and none comes or goes. The same thread may nest them.
// It may wait for another thread's collection first.
class StopTurn {
 public:
  explicit StopTurn(Thread& thread);
  ~StopTurn();
  StopTurn(const StopTurn&) = delete;
  StopTurn& operator=(const StopTurn&) = delete;

 private:
  bool outermost_;
};

// While it exists, every other thread is blocked and none comes or goes. The same thread may nest them.
// It may wait for another thread's collection first.
class WorldStop {
 public:
  explicit WorldStop(Thread& thread);
  ~WorldStop();
  WorldStop(const WorldStop&) = delete;
  WorldStop& operator=(const WorldStop&) = delete;

  // The stopping thread is among them.
  std::span<Thread* const> threads() const;

 private:
  StopTurn turn_;
  Thread& thread_;
  bool outermost_;
};

// Stops each other thread in turn and calls `action` on it, while the rest run on. Afterwards every thread has
// passed a poll. The action must not collect.
void handshake(Thread& thread, const std::function<void(Thread&)>& action);

// Returns once each other thread has passed a poll, or been seen blocked.
void awaitPolls(Thread& thread);

// For Thread::attach and detach. The thread is blocked.
void enrollThread(Thread& thread);
void withdrawThread(Thread& thread);

}  // namespace ferry::vm
