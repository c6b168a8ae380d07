// Open addressing by UnitId, for indexes that outgrow the cache.
//
// Objects that are used together were mostly exported together, so each run of serials hashes to neighbouring slots.
// A collision moves on by the length of a run, which keeps a run together and the probes as few as in linear probing.
//
// Invariant: an index has an odd number of slots, so a search can reach them all.
#pragma once

#include <cstddef>

#include "dsm/protocol/ids.h"

namespace ferry::dsm {

constexpr size_t kSerialsPerRun = 16;

constexpr size_t indexSlotsFor(size_t entries) { return (entries * 7 / 4 + kSerialsPerRun) | 1; }

// The first of the unit's slots for which `isFreeOrIts` holds.
template <typename Predicate>
size_t findSlot(UnitId unit, size_t slots, Predicate isFreeOrIts) {
  uint64_t serial = unit.bits >> kNodeBits;
  uint64_t run = serial / kSerialsPerRun + (uint64_t{unit.exporter()} << 32);
  size_t home = (run * 0x9e3779b97f4a7c15 >> 32) * slots >> 32;  // Fibonacci hashing.
  for (size_t slot = home + serial % kSerialsPerRun;; slot += kSerialsPerRun) {
    if (slot >= slots) slot -= slots;
    if (isFreeOrIts(slot)) return slot;
  }
}

}  // namespace ferry::dsm
