#include "jit/rtl/schedule/prefetching.h"

#include <algorithm>

#include "jit/rtl/loops/polynomial.h"
#include "jit/rtl/schedule/timing.h"

namespace ferry::jit::rtl {
namespace {

constexpr int64_t kLongestWalkingStride = 16;
// Fewer misses than these cost less than filling and draining the deeper pipeline.
constexpr uint64_t kFewestObjects = 16;
constexpr uint64_t kFewestCells = 64 << 10;
// Through the cache and the arbiters, both ways.
constexpr int kOnChipCycles = 12;
constexpr int kLongestLead = 500;

// As in `rows[y + k]`, where k takes a few values for each y: after the first y, nearly all the objects are on chip.
bool isWindow(const Loop& loop, Value* object) {
  if (object->kind != Kind::Load) return false;
  Polynomial index = Polynomial::of(object->index());
  bool slides = false;
  for (const Loop* outer = loop.parent; outer->parent != nullptr; outer = outer->parent) {
    slides |= index.strideIn(*outer).constant().value_or(0) != 0;
  }
  return slides && index.constantStrideIn(loop).value_or(0) != 0;
}

bool jumps(const Loop& loop, const Value& load) {
  const Memory& memory = *load.memory;
  if (directionOf(load) != 0) return false;
  if (loop.contains(load.object())) return memory.objects >= kFewestObjects && !isWindow(loop, load.object());
  return loop.contains(load.index()) && memory.objects * memory.cellsPerObject >= kFewestCells;
}

}  // namespace

// By the innermost loop that changes its address.
int directionOf(const Value& load) {
  Polynomial index = Polynomial::of(load.index());
  for (const Loop* loop = load.loop; loop->parent != nullptr && !loop->contains(load.object()); loop = loop->parent) {
    int64_t stride = index.constantStrideIn(*loop).value_or(INT64_MAX);
    if (stride != 0) return std::abs(stride) > kLongestWalkingStride ? 0 : stride > 0 ? 1 : -1;
  }
  return 0;
}

std::vector<Operation*> findLoadsToPrefetch(const Engine& engine, const Segment& segment) {
  const Loop& loop = *segment.loop;
  bool isLoop = segment.shape == Segment::Shape::Loop;
  // A lone thread waits for the whole depth each time that it runs a pipeline. Threads cover for each other.
  bool paysOff = engine.isMain() ? isLoop && loop.parent == engine.loop
                                 : isLoop || (&loop == engine.loop && loop.parent->parent == nullptr);
  std::vector<Operation*> loads;
  std::ranges::copy_if(segment.operations, std::back_inserter(loads), [&](const Operation* operation) {
    return paysOff && operation->computes(Kind::Load) && jumps(loop, *operation->value);
  });
  return loads;
}

void addPrefetch(const Design& design, Engine& engine, Operation& load) {
  Segment& segment = *load.segment;
  auto id = static_cast<unsigned>(engine.operations.size());
  Operation& prefetch =
      engine.operations.emplace_back(Operation{Role::Prefetch, load.value, &segment, id, load.operands});
  prefetch.timing = timingOf(prefetch, design.stageNanos);
  segment.operations.insert(std::ranges::find(segment.operations, &load), &prefetch);
  for (Operation* operand : prefetch.operands) {
    if (operand->role != Role::Steady) segment.edges.push_back({operand, &prefetch, 0, true});
  }
  segment.edges.push_back({&prefetch, &load, 0, false, std::min(design.memoryCycles + kOnChipCycles, kLongestLead)});
}

}  // namespace ferry::jit::rtl
