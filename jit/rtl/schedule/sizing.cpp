// How many threads and lanes each engine has, and how large its caches are.
#include <algorithm>
#include <bit>

#include "jit/rtl/loops/polynomial.h"
#include "jit/rtl/schedule/prefetching.h"
#include "jit/rtl/schedule/steps.h"

namespace ferry::jit::rtl {
namespace {

// A LUT holds 32 or 64 copies of a bit at the same price as one.
constexpr unsigned kFewThreadsLog = 5;
constexpr unsigned kManyThreadsLog = 6;
constexpr unsigned kUsualLanes = 8;
constexpr unsigned kMostBusIds = 4096;
constexpr unsigned kColumnsPerLane = 8;

constexpr unsigned kLineBytesLog = 6;
constexpr unsigned kLongestBurstLog = 12;
// Block RAMs that are a line wide hold at least the smaller of these.
constexpr unsigned kLargestCacheLog = 18;
constexpr unsigned kSmallestCacheLog = 15;
constexpr unsigned kMostSetsLog = 10;
constexpr unsigned kMostObjectsLog = 12;
// Room for each of several threads to walk through an array, and to read ahead.
constexpr unsigned kStreamingSetsLog = 5;
// Indices that are this near mostly lie in one block.
constexpr int64_t kLongestSharedStride = 16;

unsigned ceilingLog(uint64_t number) { return std::bit_width(std::max<uint64_t>(number, 1) - 1); }

// Whether each thread has objects of its own, rather than all of them the same.
bool usesOwnObjects(const Engine& engine, const Operation& load) {
  bool isOwn = false;
  bool isWalked = false;
  forEachAncestor({load.value->object()}, [&](Value* value) {
    isOwn |= value->kind == Kind::Allocate || (value->kind == Kind::Phi && value->loop == engine.loop);
    isWalked |= value->kind == Kind::Phi && value->loop != engine.loop && value->bits != kHandleBits &&
                engine.loop->contains(value);
    return engine.loop->contains(value) && value->kind != Kind::Allocate &&
           (value->kind != Kind::Phi || value->bits == kHandleBits);
  });
  return !engine.isMain() && isOwn && !isWalked;
}

// Threads that go down neighbouring columns of a matrix use the same lines, and so belong in one lane.
bool walksColumns(const Engine& engine) {
  return std::ranges::any_of(engine.operations, [&](const Operation& operation) {
    if (!operation.computes(Kind::Load) || operation.segment->shape != Segment::Shape::Loop) return false;
    const Value& load = *operation.value;
    return directionOf(load) == 0 &&
           std::abs(Polynomial::of(load.index()).strideIn(*engine.loop).constant().value_or(0)) == 1;
  });
}

// Whether threads that take turns each read one stretch of their own, as in the product of a matrix and a vector.
bool hasStreamForEachThread(const Engine& engine, const Cache& cache) {
  if (engine.isMain() || cache.loads.empty() || !cache.stores.empty()) return false;
  const Operation& first = *cache.loads.front();
  Polynomial index = Polynomial::of(first.value->index());
  bool isOwn = usesOwnObjects(engine, first) ||
               index.strideIn(*engine.loop).constant().value_or(INT64_MAX) > kLongestSharedStride;
  return isOwn && first.segment->interval > 1 && cache.directions.front() != 0 &&
         std::ranges::all_of(cache.loads, [&](const Operation* load) {
           std::optional<int64_t> gap = (Polynomial::of(load->value->index()) - index).constant();
           return load->value->object() == first.value->object() && gap && std::abs(*gap) <= kLongestSharedStride;
         });
}

void findCaches(Engine& engine) {
  for (Operation& operation : engine.operations) {
    bool isStore = operation.computes(Kind::Store);
    if (!isStore && !operation.computes(Kind::Load) && operation.role != Role::Prefetch) continue;
    Memory* memory = operation.value->memory;
    auto known = std::ranges::find(engine.caches, memory, &Cache::memory);
    Cache& cache = known != engine.caches.end() ? *known : engine.caches.emplace_back(Cache{memory});
    (isStore ? cache.stores : cache.loads).push_back(&operation);
    if (!isStore) cache.directions.push_back(directionOf(*operation.value));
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
void shape(const Engine& engine, Cache& cache, unsigned mostBytesLog) {
  bool hasOwnObjects = engine.lanes > 1 && std::ranges::all_of(cache.loads, [&](const Operation* load) {
                         return usesOwnObjects(engine, *load);
                       });
  const Memory& memory = *cache.memory;
  unsigned objectsLog = ceilingLog(memory.objects);
  if (cache.loads.empty()) return;
  if (!memory.isArray) {
    cache.setsLog = std::clamp(objectsLog, kStreamingSetsLog, kMostObjectsLog);
    cache.spreads = hasOwnObjects && objectsLog > kMostObjectsLog;
    return;
  }
  unsigned objectBytesLog = std::max(ceilingLog(memory.cellsPerObject * cache.cellBytes()), kLineBytesLog);
  bool fits = objectsLog + objectBytesLog <= mostBytesLog;
  cache.isByThread = !fits && hasStreamForEachThread(engine, cache);
  if (cache.isByThread) {
    cache.setsLog = engine.threadsLog + 1;
    cache.blockLinesLog = std::min({mostBytesLog - cache.setsLog, objectBytesLog, kLongestBurstLog}) - kLineBytesLog;
    return;
  }
  // The handles of new arrays come as the lanes happen to ask for them.
  // Otherwise only threads that take turns get in each other's way, and neighbouring rows are best left in order.
  bool takesTurns = std::ranges::any_of(cache.loads, [](const Operation* load) { return load->segment->interval > 1; });
  cache.spreads = hasOwnObjects && (memory.isFresh || (!fits && takesTurns));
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

unsigned countBusIds(const Design& design) {
  unsigned ids = 0;
  for (const Engine& engine : design.engines) ids += engine.lanes * countIds(engine);
  return ids;
}

void setSizes(Design& design, unsigned lanes, unsigned mostBytesLog) {
  for (Engine& engine : design.engines) {
    if (!engine.isMain() && engine.loop->parallelism->ordered.empty()) engine.lanes = lanes;
    for (Cache& cache : engine.caches) shape(engine, cache, mostBytesLog);
  }
}

}  // namespace

void chooseSizes(Design& design, const Area& budget, std::optional<unsigned> mostLanes) {
  for (Engine& engine : design.engines) {
    findCaches(engine);
    if (!engine.isMain() && walksColumns(engine)) engine.chunk = kColumnsPerLane;
    int longest = std::ranges::max(engine.segments, {}, &Segment::interval).interval;
    if (!engine.isMain()) engine.threadsLog = 2 * longest <= 1 << kFewThreadsLog ? kFewThreadsLog : kManyThreadsLog;
  }
  auto fitsWith = [&](unsigned lanes) {
    for (unsigned bytesLog = kLargestCacheLog; bytesLog >= kSmallestCacheLog; bytesLog--) {
      setSizes(design, lanes, bytesLog);
      if (estimateArea(design).fitsIn(budget) && countBusIds(design) <= kMostBusIds) return true;
    }
    return false;
  };
  for (unsigned lanes = mostLanes.value_or(kUsualLanes); !fitsWith(lanes) && lanes > 1;) lanes--;
  markSharedCaches(design);
}

}  // namespace ferry::jit::rtl
