#include "vm/threads/safepoint.h"

#include <mutex>

namespace ferry::vm {
namespace {

// Held to stop threads and to change the list. Always awaited in the blocked state.
std::mutex stopMutex;
std::vector<Thread*> attachedThreads;
std::atomic<Thread*> turnHolder = nullptr;
std::atomic<Thread*> worldStopper = nullptr;

}  // namespace

StopTurn::StopTurn(Thread& thread) : outermost_(turnHolder != &thread) {
  if (!outermost_) return;
  if (!stopMutex.try_lock()) {
    BlockedScope blocked(thread);
    stopMutex.lock();
  }
  turnHolder = &thread;
}

StopTurn::~StopTurn() {
  if (!outermost_) return;
  turnHolder = nullptr;
  stopMutex.unlock();
}

WorldStop::WorldStop(Thread& thread) : turn_(thread), thread_(thread), outermost_(worldStopper != &thread) {
  if (!outermost_) return;
  worldStopper = &thread;
  for (Thread* other : attachedThreads) {
    if (other != &thread) other->requestStop();
  }
  for (Thread* other : attachedThreads) {
    if (other != &thread) other->awaitStop();
  }
}

WorldStop::~WorldStop() {
  if (!outermost_) return;
  for (Thread* other : attachedThreads) {
    if (other != &thread_) other->resume();
  }
  worldStopper = nullptr;
}

std::span<Thread* const> WorldStop::threads() const { return attachedThreads; }

void handshake(Thread& thread, const std::function<void(Thread&)>& action) {
  FERRY_ASSERT(worldStopper != &thread);
  StopTurn turn(thread);
  for (Thread* other : attachedThreads) {
    if (other == &thread) continue;
    other->requestStop();
    other->awaitStop();
    action(*other);
    other->resume();
  }
}

void awaitPolls(Thread& thread) {
  if (worldStopper == &thread) return;
  StopTurn turn(thread);
  std::vector<Thread*> running;
  for (Thread* other : attachedThreads) {
    if (other == &thread || other->isBlocked()) continue;
    other->requestStop();
    running.push_back(other);
  }
  for (Thread* other : running) {
    other->awaitStop();
    other->resume();
  }
}

void enrollThread(Thread& thread) {
  std::scoped_lock lock(stopMutex);
  attachedThreads.push_back(&thread);
}

void withdrawThread(Thread& thread) {
  std::scoped_lock lock(stopMutex);
  std::erase(attachedThreads, &thread);
}

}  // namespace ferry::vm
