// The modes of a run, and the parts that are plugged into the VM for it.
//
// Start-up passes one RunConfig to each part, which fills in what it needs. `vm cluster --map ...` does this:
//
//   RunConfig config = localRunConfig();
//   ferryJoinCluster(cluster, config);            // Sets the node, the guard, and a worker's authority.
//   hwbridge::attach(hardware, options, config);  // Sets the watch, and adds an extension.
//   configureRuntime(options, config);            // Adds the collector's barrier, validates, and installs.
//
// Invariant: runConfig() is set once, before any Thread exists. So all threads read it without synchronisation, and
// code that was specialised for it stays right.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "gc/object/side_record.h"

namespace ferry::vm {

class Authority;
class Cluster;
class Extension;
class Guard;
class RawMemory;

constexpr uint16_t kMasterNode = 0;

// Hears of each counted access to an object that has a side record, in every tier. Never blocks or collects.
using Watch = void (*)(gc::Object* object, size_t bytes, gc::Access access);

// The interpreter is instantiated for this set, the JIT emits it, and the access interface applies it. The empty set
// costs nothing.
struct Barriers {
  Guard* guard = nullptr;
  bool dropsSilentStores = false;  // See vm/heap/silent_stores.h.
  bool marksCards = false;         // After each store of a reference.
  Address cardTableBias = 0;
  bool counts = false;  // Bytecodes and accesses, in Thread::counts.
  Watch watch = nullptr;
};

struct RunConfig {
  Barriers barriers;

  bool isProfiling = false;   // See vm/diagnostics/profiling.h.
  bool takesCensus = false;   // See vm/objects/census.h.
  bool recordsSites = false;  // See vm/diagnostics/allocation_sites.h.
  // Math gives StrictMath's results, and not those of this machine's C library, so that all nodes agree.
  bool usesStrictMath = false;

  uint16_t node = kMasterNode;
  uint16_t nodes = 1;
  Cluster* cluster = nullptr;  // Null outside a cluster.
  // This process's own, except on a worker.
  Authority* authority = nullptr;
  RawMemory* rawMemory = nullptr;

  std::vector<Extension*> extensions;

  bool isWorker() const { return node != kMasterNode; }
};

// Why the VM cannot run in this way, if it cannot.
std::optional<std::string_view> findConflict(const RunConfig& config);

// Makes it what runConfig() returns. A process may call this only once.
void installRunConfig(RunConfig config);

// Lies at a fixed address, so a fast path reads a mode with one load.
// The program and its modules must share it, whatever visibility a folder is built with.
class [[gnu::visibility("default")]] InstalledRunConfig {
  friend void installRunConfig(RunConfig config);
  friend const RunConfig& runConfig();

  static inline constinit RunConfig value;
};

inline const RunConfig& runConfig() { return InstalledRunConfig::value; }

inline uint16_t thisNode() { return runConfig().node; }
inline uint16_t nodeCount() { return runConfig().nodes; }
inline bool isWorker() { return runConfig().isWorker(); }

}  // namespace ferry::vm
