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
  static int64_t nanoTime() { return clock->now(); }
  // Once in each heartbeat interval, so that a worker's clock keeps the master's pace.
  void askForTime();
  // On a worker: returns once it knows when the master started.
  void awaitClock(vm::Thread& thread);

  // Printed once for each object, whichever nodes give it.
  void warn(UnitId about, std::string_view text);
  // On the master, at the end: waits for the workers' last events, and takes in their totals.
  void gather();

  void receive(NodeId from, FrameKind kind, Reader in);

 private:
  void tellTime(NodeId to, ByteSpan question);
  void learnTime(Reader in);
  void sendReport();
  void takeReport(NodeId from, Reader in);
  void closeAccounts(Writer& out);

  static inline JobClock* clock = nullptr;
  static inline Mesh* mesh = nullptr;

  Job& job_;
  const Settings& settings_;
  SharedHeap& heap_;
  std::atomic<bool> hasClock_;
  std::mutex mutex_;
  std::condition_variable reported_;
  size_t reports_ = 0;
  std::vector<double> cpuSeconds_;  // By node.
  TrafficRanking ranking_;
  std::ofstream trafficFile_;
  std::set<UnitId> warnedAbout_;
};

}  // namespace ferry::dsm
