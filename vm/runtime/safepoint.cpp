#include "vm/runtime/safepoint.h"

#include <mutex>

namespace ferry::vm {
namespace {

// Held to stop threads and to change the list. Always awaited in the blocked state.
std::mutex stopMutex;
std::vector<Thread*> attachedThreads;
std::atomic<Thread*> worldStopper = nullptr;

void lockStopMutex(Thread& thread) {
  if (stopMutex.try_lock()) return;
  BlockedScope blocked(thread);
  stopMutex.lock();
}

}  // namespace

WorldStop::WorldStop(Thread& thread) : thread_(thread), outermost_(worldStopper != &thread) {
  if (!outermost_) return;
  lockStopMutex(thread);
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
  stopMutex.unlock();
}

std::span<Thread* const> WorldStop::threads() const { return attachedThreads; }

void handshake(Thread& thread, const std::function<void(Thread&)>& action) {
  lockStopMutex(thread);
  std::scoped_lock lock(std::adopt_lock, stopMutex);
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
  lockStopMutex(thread);
  std::scoped_lock lock(std::adopt_lock, stopMutex);
  std::vector<Thread*> running;
  for (Thread* other : attachedThreads) {
    if (other != &thread && !other->isBlocked()) running.emplace_back(other)->requestStop();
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
