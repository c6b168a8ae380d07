// A dataflow, cut into pipelines and laid out in time.
//
// An *engine* runs threads through a row of *segments*. A segment is an innermost loop, or the straight code between
// two loops, and is one pipeline with a stage for each cycle. A value that another segment needs waits in a *variable*,
// which each thread has a copy of. The main engine has one thread. Each threaded loop has an engine of its own, with
// many threads and in several *lanes*.
//
// Invariant: every operator has hardware of its own and takes new operands in each cycle. When a cache misses, the
// whole engine stalls. So the schedule holds whatever the memory does, and threads never get in each other's way.
#pragma once

#include <optional>

#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

struct Timing {
  int latency = 0;
  double inputNanos = 0;   // Of its logic before the first register, or of all if there is none.
  double outputNanos = 0;  // From the clock's edge to its result, if it has a latency.
  Area area = {};
  std::optional<Unit> unit = {};
  UnitShape shape = {};  // Of the unit.
};

enum class Role : uint8_t {
  Compute,  // The value itself.
  Steady,   // A wire that does not change while a thread is in the segment. It is in no stage.
  Read,     // The thread's copy of a variable.
  Write,
  Carry,     // A phi of the segment's own loop. Its second operand is from the iteration before.
  Merge,     // A phi of an outer loop, in that loop's first segment. Both operands are variables.
  Prefetch,  // Gives a load's address to its cache long before the load.
  Exit,      // Whether the segment's loop repeats.
  Branch,    // Whether the thread goes to the segment's alternative.
  Fork,      // The arguments of a new thread.
};

struct Segment;
struct Engine;

struct Operation {
  Role role;
  Value* value;
  Segment* segment;
  unsigned id;
  std::vector<Operation*> operands = {};
  Timing timing = {};
  int stage = 0;
  double startNanos = 0;

  bool computes(Kind kind) const { return role == Role::Compute && value->kind == kind; }
  int readyStage() const { return stage + timing.latency; }
  double readyNanos() const { return timing.latency > 0 ? timing.outputNanos : startNanos + timing.inputNanos; }
};

// `later`, `distance` iterations on, needs the result of `earlier`, or else must come at least `cycles` after it.
struct Edge {
  Operation* earlier;
  Operation* later;
  int distance;
  bool carriesData;
  int cycles = 1;
};

struct Segment {
  enum class Shape : uint8_t { Straight, Loop, Barrier };

  Shape shape;
  const Loop* loop;
  size_t position;
  size_t index;
  std::vector<Operation*> operations = {};  // Each after its operands, but for those of the iteration before.
  std::vector<Edge> edges = {};
  Operation* exit = nullptr;
  Operation* branch = nullptr;
  Segment* next = nullptr;  // Null if the thread ends.
  Segment* alternative = nullptr;
  std::vector<Segment*> predecessors = {};  // At most two. A loop's entry is the first.
  Engine* forked = nullptr;

  int depth = 0;           // The last stage.
  int interval = 0;        // Of a loop: the cycles from one iteration of a thread to its next.
  int skew = 0;            // If not 0, threads enter in turn and at least so many cycles apart.
  std::string limit = {};  // Why the interval is no shorter.
};

struct Cache {
  Memory* memory;
  std::vector<Operation*> loads = {};  // With the prefetches.
  std::vector<Operation*> stores = {};
  std::vector<int> directions = {};  // For each load: 1 or -1 if it walks through an array, and otherwise 0.
  bool isShared = false;             // Another engine or lane writes to the memory.
  bool spreads = false;              // Each lane has only some of the objects.
  bool isByThread = false;           // Each thread has two sets of its own.
  unsigned setsLog = 1;
  unsigned blockLinesLog = 0;
  unsigned objectSetsLog = 0;

  unsigned cellBytes() const { return memory->holdsReferences ? 8 : memory->cellBits / 8; }
  uint64_t cellsPerBlock() const { return memory->isArray ? (uint64_t{64} << blockLinesLog) / cellBytes() : 1; }
};

struct Engine {
  const Loop* loop;  // The root, or a threaded loop.
  size_t index;
  unsigned threadsLog = 0;
  unsigned lanes = 1;
  unsigned chunk = 1;  // So many iterations in a row go to one lane.
  std::deque<Segment> segments = {};
  std::deque<Operation> operations = {};
  std::vector<Value*> variables = {};
  std::vector<Value*> arguments = {};  // The variables that a fork sets.
  std::vector<Value*> uniforms = {};   // Inputs and variables of the main engine that stay as they are.
  std::vector<Cache> caches = {};

  bool isMain() const { return index == 0; }
};

struct Design {
  Dataflow& dataflow;
  double stageNanos;
  int memoryCycles;  // How far away the typical call has its data.
  std::deque<Engine> engines = {};
  Value* result = nullptr;  // A constant, an input or a variable of the main engine.
};

// The stage in which an operation takes an operand, counted in the operand's own iteration.
inline int stageOfUse(const Operation& user, size_t operand) {
  return user.stage + (user.role == Role::Carry && operand == 1 ? user.segment->interval : 0);
}

// How many ids of the bus one lane takes.
unsigned countIds(const Engine& engine);

// For each operation of the segment, the stages after its own in which its result is used.
std::map<const Operation*, std::vector<int>> findTaps(const Segment& segment);

}  // namespace ferry::jit::rtl
