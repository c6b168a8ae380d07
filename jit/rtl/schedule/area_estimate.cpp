// The area of a design: its operators, the registers between them, and the modules of jit/rtl/library.
#include <algorithm>
#include <bit>
#include <cmath>

#include "jit/rtl/schedule/steps.h"

namespace ferry::jit::rtl {
namespace {

constexpr double kLineBits = 512;
constexpr double kReadRequestBits = 87;
constexpr double kRequestBits = kReadRequestBits + 652;

// Of a RAM in LUTs, for one port that reads.
double lutsOfRam(double bits, double depth) {
  return depth <= 32 ? bits * 2 / 3 : bits * (depth <= 64 ? 1.35 : 2.0) * std::ceil(depth / 64);
}

Area ofSegment(const Segment& segment, unsigned threadsLog) {
  double threads = 1U << threadsLog;
  Area area{threadsLog > 0 ? 8 * threads : 6, 2 * threads + (segment.depth + 1) * (2.0 + threadsLog)};
  for (const Operation* operation : segment.operations) area += operation->timing.area;
  for (const auto& [operation, stages] : findTaps(segment)) {
    double bits = std::popcount(operation->value->possibleOnes);
    int from = operation->readyStage();
    for (int stage : stages) {
      int cycles = stage - std::exchange(from, stage);
      area += cycles < 3 ? Area{0, bits * cycles} : Area{lutsOfRam(operation->value->bits, cycles) + 4, bits};
    }
  }
  return area;
}

Area ofCache(const Cache& cache) {
  const Memory& memory = *cache.memory;
  double ports = static_cast<double>(cache.loads.size());
  double loads = ports - static_cast<double>(std::ranges::count(cache.loads, Role::Prefetch, &Operation::role));
  double addressBits = memory.isArray ? 24 + 64 : 24;
  double lineBits = memory.isArray ? kLineBits / 8 / cache.cellBytes() * memory.cellBits : memory.cellBits;
  Area area;
  if (!cache.stores.empty()) {
    double stores = static_cast<double>(cache.stores.size());
    area += {2 * lutsOfRam(lineBits + 70, 4) + 300 + (stores - 1) * 80, 240 + stores * (64 + memory.cellBits)};
  }
  if (cache.loads.empty()) return area;
  bool readsAhead = std::ranges::any_of(cache.directions, [](int direction) { return direction != 0; });
  double sets = 1U << cache.setsLog;
  double tagReaders = ports + (cache.stores.empty() ? 0 : 1) + (readsAhead ? 1 : 0);
  area += {tagReaders * (lutsOfRam(memory.isArray ? 52 : 30, sets) + 30) + (ports + 1) * 1.5 * addressBits,
           ports * 2 * addressBits + loads * (memory.isArray ? lineBits / 4 : lineBits) +
               (readsAhead ? 4 : 1) * addressBits + 30};
  if (!cache.stores.empty()) area.luts += lineBits;
  double lines = sets * (1U << cache.blockLinesLog);
  if (lines <= 64) return area + Area{loads * lutsOfRam(lineBits, lines)};
  double rams = std::max(std::ceil(lineBits / 36) / 2, std::ceil(lines * lineBits / 16384) / 2);
  return area + Area{loads * lineBits / 4 * (memory.isArray ? 1 : 0), 0, loads * rams, 0};
}

Area ofEngine(const Engine& engine) {
  bool writes = std::ranges::any_of(engine.caches, [](const Cache& cache) { return !cache.stores.empty(); });
  Area area{200, writes ? kRequestBits : kReadRequestBits};
  for (const Segment& segment : engine.segments) area += ofSegment(segment, engine.threadsLog);
  for (const Cache& cache : engine.caches) area += ofCache(cache) + Area{cache.stores.empty() ? 30.0 : 250.0};
  if (!engine.isMain()) return area + Area{6.0 * (1U << engine.threadsLog) + kRequestBits / 3};
  for (const Value* variable : engine.variables) area.flipFlops += std::popcount(variable->possibleOnes);
  return area + Area{0, kLineBits};
}

}  // namespace

Area estimateArea(const Design& design) {
  Area area;
  for (const Engine& engine : design.engines) area += ofEngine(engine) * engine.lanes;
  return area;
}

}  // namespace ferry::jit::rtl
