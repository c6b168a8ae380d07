// How much may be allocated before the next collection. These policies see only numbers: no memory and no clock.
#pragma once

#include <chrono>

#include "gc/plan/plan.h"
#include "gc/plan/reference_processor.h"

namespace ferry::gc {

// Measures the share of the time that one kind of collection takes.
class CostMeter {
 public:
  void beginPause() { pauseBegan_ = Clock::now(); }
  // The length of this pause over the time since the last one ended.
  double endPause();

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point lastPauseEnded_ = Clock::now();
  Clock::time_point pauseBegan_;
};

struct FullCollection {
  size_t liveBytes = 0;
  double timeShare = 0;
  bool forced = false;  // By a lack of memory, as against System.gc() or a stress test.
  bool lastResort = false;
};

// Sets the headroom: how far the heap may grow beyond its live size before the next full collection.
class HeapSizer {
 public:
  // Time spent collecting can raise the headroom to `largestMultiple` times the live size.
  HeapSizer(HeapLimits limits, size_t largestMultiple);

  void update(const FullCollection& collection);

  size_t liveBytes() const { return liveBytes_; }
  // The live size with its dips smoothed over: what the spaces keep pages for.
  size_t recentLiveBytes() const { return recentLiveBytes_; }
  size_t headroomBytes() const;
  bool isNearlyFull() const;
  // Collections have stopped paying, so the allocation that asked for this one must fail.
  bool givesUp() const { return givesUp_; }
  SoftReferences softReferences(Effort effort) const;

 private:
  HeapLimits limits_;
  size_t largestMultiple_;
  size_t liveBytes_ = 0;
  size_t recentLiveBytes_ = 0;
  size_t headroomBytes_;
  unsigned futileCollections_ = 0;
  bool givesUp_ = false;
};

// Keeps the nursery small enough for the cache, unless that makes young collections dear. It grows only as far as
// the program has shown that it needs memory: by what it has allocated, and by what it keeps.
class NurserySizer {
 public:
  explicit NurserySizer(HeapLimits limits);

  // After a young collection that a full nursery forced.
  void update(size_t survivedBytes, size_t oldBytes, double timeShare);
  void shrinkTo(size_t bytes);

  size_t bytes() const { return bytes_; }
  // Survivors beyond this are promoted at once: when so much survives, it is seldom about to die.
  size_t survivorBytes() const { return bytes_ / 4; }

 private:
  size_t largestBytes_;
  size_t smallestBytes_;
  size_t bytes_;
  size_t filledBytes_ = 0;  // All the nurseries so far.
  bool isRepeatable_;
  unsigned cheapCollections_ = 0;
  bool lastWasDear_ = false;
};

}  // namespace ferry::gc
