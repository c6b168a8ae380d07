// How many threads and lanes each engine has, and how large its caches are.
#include <algorithm>
#include <bit>

#include "jit/rtl/loops/polynomial.h"
#include "jit/rtl/schedule/steps.h"

namespace ferry::jit::rtl {
namespace {

// A LUT holds 32 or 64 copies of a bit at the same price as one.
constexpr unsigned kFewThreadsLog = 5;
constexpr unsigned kManyThreadsLog = 6;
constexpr unsigned kUsualLanes = 8;

constexpr unsigned kLineBytesLog = 6;
constexpr unsigned kLongestBurstLog = 12;
// Block RAMs that are a line wide hold at least the smaller of these.
constexpr unsigned kLargestCacheLog = 18;
constexpr unsigned kSmallestCacheLog = 15;
constexpr unsigned kMostSetsLog = 10;
constexpr unsigned kMostObjectsLog = 12;
// Room for each of several threads to walk through an array, and to read ahead.
constexpr unsigned kStreamingSetsLog = 5;
constexpr int64_t kLongestWalkingStride = 16;

unsigned ceilingLog(uint64_t number) { return std::bit_width(std::max<uint64_t>(number, 1) - 1); }

// Through the innermost loop that changes its index.
int directionOf(const Operation& load) {
  Polynomial index = Polynomial::of(load.value->index());
  for (const Loop* loop = load.value->loop; loop->parent != nullptr; loop = loop->parent) {
    int64_t stride = index.constantStrideIn(*loop).value_or(INT64_MAX);
    if (stride != 0) return std::abs(stride) > kLongestWalkingStride ? 0 : stride > 0 ? 1 : -1;
    if (loop->contains(load.value->object())) break;
  }
  return 0;
}

void findCaches(Engine& engine) {
  for (Operation& operation : engine.operations) {
    if (!operation.computes(Kind::Load) && !operation.computes(Kind::Store)) continue;
    Memory* memory = operation.value->memory;
    auto known = std::ranges::find(engine.caches, memory, &Cache::memory);
    Cache& cache = known != engine.caches.end() ? *known : engine.caches.emplace_back(Cache{memory});
    (operation.computes(Kind::Load) ? cache.loads : cache.stores).push_back(&operation);
    if (operation.computes(Kind::Load)) cache.directions.push_back(memory->isArray ? directionOf(operation) : 0);
  }
}

void markSharedCaches(Design& design) {
  for (Engine& engine : design.engines) {
    for (Cache& cache : engine.caches) {
      cache.isShared = std::ranges::any_of(design.engines, [&](const Engine& writer) {
        auto other = std::ranges::find(writer.caches, cache.memory, &Cache::memory);
        return other != writer.caches.end() && !other->stores.empty() && (&writer != &engine || engine.lanes > 1);
      });
    }
  }
}

// It holds all of the typical call's data if it may, and otherwise suits the way in which it is read.
void shape(Cache& cache, unsigned mostBytesLog) {
  const Memory& memory = *cache.memory;
  unsigned objectsLog = ceilingLog(memory.objects);
  if (cache.loads.empty()) return;
  if (!memory.isArray) {
    cache.setsLog = std::clamp(objectsLog, kStreamingSetsLog, kMostObjectsLog);
    return;
  }
  unsigned objectBytesLog = std::max(ceilingLog(memory.cellsPerObject * cache.cellBytes()), kLineBytesLog);
  bool fits = objectsLog + objectBytesLog <= mostBytesLog;
  bool walks = std::ranges::any_of(cache.directions, [](int direction) { return direction != 0; });
  unsigned bytesLog = std::clamp(objectsLog + objectBytesLog, kSmallestCacheLog, mostBytesLog);
  unsigned blockLog = kLineBytesLog;
  if (fits || walks)
    blockLog = std::min({objectBytesLog, kLongestBurstLog, fits ? bytesLog - 3 : bytesLog - kStreamingSetsLog});
  cache.setsLog = std::min(bytesLog - blockLog, kMostSetsLog);
  cache.blockLinesLog = blockLog - kLineBytesLog;
  unsigned spreadLog =
      fits ? objectsLog : std::min({objectsLog, cache.setsLog, walks ? cache.setsLog - 1 : kMostSetsLog});
  cache.objectSetsLog = cache.setsLog - std::min(spreadLog, cache.setsLog);
}

void setSizes(Design& design, unsigned lanes, unsigned mostBytesLog) {
  for (Engine& engine : design.engines) {
    if (!engine.isMain() && engine.loop->parallelism->ordered.empty()) engine.lanes = lanes;
    for (Cache& cache : engine.caches) shape(cache, mostBytesLog);
  }
}

}  // namespace

void chooseSizes(Design& design, const Area& budget, std::optional<unsigned> mostLanes) {
  for (Engine& engine : design.engines) {
    findCaches(engine);
    int longest = std::ranges::max(engine.segments, {}, &Segment::interval).interval;
    if (!engine.isMain()) engine.threadsLog = 2 * longest <= 1 << kFewThreadsLog ? kFewThreadsLog : kManyThreadsLog;
  }
  auto fitsWith = [&](unsigned lanes) {
    for (unsigned bytesLog = kLargestCacheLog; bytesLog >= kSmallestCacheLog; bytesLog--) {
      setSizes(design, lanes, bytesLog);
      if (estimateArea(design).fitsIn(budget)) return true;
    }
    return false;
  };
  for (unsigned lanes = mostLanes.value_or(kUsualLanes); !fitsWith(lanes) && lanes > 1;) lanes--;
  markSharedCaches(design);
}

}  // namespace ferry::jit::rtl
