// What every Java thread of every node is doing, for thread dumps and ThreadMXBean. Taking it runs no Java code and
// allocates no object, so it works with a full heap.
#pragma once

#include <optional>
#include <vector>

#include "vm/threads/java_threads.h"
#include "vm/threads/stack_walk.h"

namespace ferry::stdlib {

// The handles last as long as the caller's scope.
struct ThreadSnapshot {
  vm::Handle thread;
  uint16_t node = 0;
  vm::ThreadStatus status{};
  int64_t cpuNanos = 0;
  int64_t userNanos = 0;
  vm::WaitCounts waits;
  std::vector<vm::CodePosition> stack;
  vm::Handle awaited;                     // A monitor, or what it is parked for.
  std::vector<vm::Handle> monitors;       // Those that it holds.
  std::vector<vm::Handle> synchronizers;  // The locks of java.util.concurrent that it owns.
  std::optional<size_t> ownerOfAwaited;   // Indexes the snapshots.
};

enum class Detail : uint8_t {
  Times,
  Stacks,         // With monitors.
  Synchronizers,  // Also walks the heap.
};

// The threads of one node are seen at one moment.
std::vector<ThreadSnapshot> snapshotThreads(vm::Thread& thread, Detail detail);

// The indices of the threads that wait for each other in a cycle.
std::vector<size_t> findDeadlocked(const std::vector<ThreadSnapshot>& snapshots, bool onlyOnMonitors);

// Writes all stacks to stderr.
void printThreadDump(vm::Thread& thread);

}  // namespace ferry::stdlib
