// Watches the protocol for the user: the trace, the totals, and the warning about an object that dominates them.
// The caller has the shared heap's lock.
#pragma once

#include <map>
#include <unordered_map>

#include "dsm/heap/coding.h"
#include "dsm/heap/shared_objects.h"
#include "dsm/heap/traffic_sources.h"

namespace ferry::dsm {

// "2:417" is the 417th unit that node 2 has exported. An array's chunks follow it. "2:g5" is its fifth
// group, and "2:g5.17" a member of that.
std::string nameOf(UnitId unit);

// Which classes and locks caused the traffic, of one node or of all.
class TrafficRanking {
 public:
  void addCopy(const std::string& className, size_t bytes);
  void addHandOff(UnitId lock, const std::string& className);

  void write(Writer& out) const;
  void merge(Reader& in);
  // Once the totals of all nodes have been merged: ranks raw memory as if it were a class.
  void addRawMemory();
  // Into --stats.
  void report() const;
  // For --traffic-file.
  std::string toJson() const;

  TrafficSources sources;  // Empty unless the run records allocation sites.

 private:
  struct Copies {
    uint64_t count = 0;
    uint64_t bytes = 0;
  };
  struct Lock {
    std::string className;
    uint64_t handOffs = 0;
  };

  std::map<std::string, Copies> copiesByClass_;
  std::map<UnitId, Lock> locks_;
};

class Traffic {
 public:
  Traffic(const SharedObjects& objects, bool ranks) : objects_(objects), ranks_(ranks) {}

  void noteFrame(NodeId to, std::span<const Message> frame, size_t bytes);
  static void countFrame(size_t bytes);
  // A read or write of raw memory, or its answer.
  static void countRawFrame(size_t bytes);
  void noteSnapshot(UnitId unit);
  void noteInstall(UnitId unit);

  enum class Wait : uint8_t { ReadFault, WriteFault, Token };
  // A thread has had to wait. Returns a warning if the object has just turned out to be hot.
  std::string noteWait(vm::Thread& thread, Wait wait, UnitId unit, int64_t nanos);

  const TrafficRanking& ranking() const { return ranking_; }

 private:
  void rank(const Message& message);
  void trace(NodeId to, const Message& message) const;
  bool isHot(UnitId object);

  const SharedObjects& objects_;
  const bool ranks_;
  TrafficRanking ranking_;
  std::unordered_map<uint64_t, unsigned> recentWaits_;  // By object.
  unsigned recentWaitCount_ = 0;
};

}  // namespace ferry::dsm
