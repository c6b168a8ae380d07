// Monitors. An uncontended one lives in the object's lock word; contention or a wait inflates it.
//
//   thin      [ owner's thread id : 20 | re-entries : 9 | 0 | token : 2 ]      all zero when unlocked
//   inflated  [ index of a Monitor : 29                 | 1 | token : 2 ]
//
// Invariant: the word changes only by compare-and-swap, or while the world is stopped. So any thread may inflate a
// lock that another holds, and a token that is not simply Here makes both fast paths fail.
//
// A thread and its proxies on other nodes are one owner. A monitor lies on the node where it was first entered, and its
// token stays there. So a proxy that finds a token away first asks its home node whether the thread has the monitor. If
// so, entering and leaving it change nothing, and the thread waits and notifies at home.
//
// Likewise, a thread that moves leaves its monitors locked where they are, by the OS thread that becomes its proxy. It
// counts further entries in a RemoteHold. Its last exit, or a wait, unlocks the monitor there.
#pragma once

#include "vm/objects/census.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

constexpr uint32_t kLockOwnerShift = 12;

inline bool tryEnterThin(Thread& thread, Object* object) {
  uint32_t unlocked = 0;
  return !runConfig().takesCensus && object->lockWord().compare_exchange_strong(unlocked, thread.lockWord);
}

inline bool tryExitThin(Thread& thread, Object* object) {
  uint32_t mine = thread.lockWord;
  return object->lockWord().compare_exchange_strong(mine, 0);
}

void monitorEnter(Thread& thread, Handle object);
bool holdsMonitor(Thread& thread, Handle object);
// False if the thread is not the owner. Never collects.
bool tryExitMonitor(Thread& thread, Object* object);

// These throw IllegalMonitorStateException. An exit that succeeds never collects.
Result<void> monitorExit(Thread& thread, Handle object);
Result<void> monitorNotify(Thread& thread, Handle object, bool all);
// Zero waits for ever. Also throws InterruptedException.
Result<void> monitorWait(Thread& thread, Handle object, int64_t timeoutNanos);

// For JNI, whose monitors may still be held when the native method returns. A proxy takes those at home.
void enterLastingMonitor(Thread& thread, Handle object);
Result<void> exitLastingMonitor(Thread& thread, Handle object);

// How often the thread has entered the monitor on this node; 0 if it does not hold it here.
uint32_t localLockDepth(const Thread& thread, Object* object);
// For a thread that has moved here. A hold of this node's becomes an ordinary one again.
void adoptHold(Thread& thread, const RemoteHold& hold);

// A member of a monitor's wait set.
struct MonitorWaiter {
  uint16_t node;
  uint32_t threadId;
  Thread* thread = nullptr;  // Forgotten once the wait set has left the thread's node.
};

// A shared monitor is a local one on each node, and one token. None of these blocks or collects.
enum class Token : uint8_t {
  Here,
  Away,
  Wanted,   // Here, and another node has asked for it.
  Watched,  // Here, and the cluster hears of each exit.
};
Token tokenOf(Object* object);
void setToken(Object* object, Token token);
// In one step: if no thread is inside, marks the token Away and returns true; else marks it Wanted.
bool tryRecallToken(Object* object);
// No other thread is inside.
std::vector<MonitorWaiter> exchangeWaitSet(Object* object, std::vector<MonitorWaiter> waitSet);
// Makes a waiting thread look whether it is still in the wait set.
void hintAtNotification(uint32_t threadId);

// Frees the monitors of dead objects, and deflates idle ones.
void sweepMonitors(gc::WeakVisitor& visitor);

}  // namespace ferry::vm
