// Makes the nodes speak as one: they share the master's clock, and their events, warnings and totals go to it.
// Its frames never touch the heap, so they are handled at once, whatever the heap is doing.
#pragma once

#include <condition_variable>
#include <fstream>
#include <set>

#include "dsm/heap/shared_heap.h"
#include "dsm/launch/job.h"
#include "dsm/settings.h"

namespace ferry::dsm {

class Reporter {
 public:
  Reporter(Job& job, const Settings& settings, SharedHeap& heap);

  // System.nanoTime, whose values may be compared between nodes.
  static int64_t nanoTime() { return vm::monotonicNanos() + clockOffsetNanos.load(std::memory_order_relaxed); }
  // On the master: now and then, so that the workers' clocks catch up.
  void sendClock();
  // On a worker: returns once its clock has been set.
  void awaitClock(vm::Thread& thread);

  // Printed once for each object, whichever nodes give it.
  void warn(UnitId about, std::string_view text);
  // On the master, at the end: waits for the workers' last events, and takes in their totals.
  void gather();

  void receive(FrameKind kind, Reader in);

 private:
  void setClock(int64_t masterNanos, int64_t masterStartNanos);
  void sendReport();

  static inline std::atomic<int64_t> clockOffsetNanos = 0;
  static inline Mesh* mesh = nullptr;

  Job& job_;
  const Settings& settings_;
  SharedHeap& heap_;
  std::atomic<bool> hasClock_;
  std::mutex mutex_;
  std::condition_variable reported_;
  size_t reports_ = 0;
  TrafficRanking ranking_;
  std::ofstream trafficFile_;
  std::set<UnitId> warnedAbout_;
};

}  // namespace ferry::dsm
