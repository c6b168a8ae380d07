// What a graph is built for. The front end, the passes and the back ends learn this from here alone, and read no mode
// of the run, so one VM can build graphs for different targets.
//
// For `a.next = b`, a target that has guards gets a Guard before the Store, and one that marks cards gets a card mark
// after it. `Target{}` gets the bare Store.
#pragma once

#include "vm/code/compiled_code.h"
#include "vm/heap/closed_kinds.h"

namespace ferry::jit {

class ClosedWorld;

// Which guards trap when they miss, and so need no slow path. One that has trapped gets its slow path.
enum class TrappingGuards : uint8_t {
  None,
  InLibraryWithoutMisses,  // In the JDK's methods in which no guard has missed so far.
  All,
};

struct Target {
  vm::Tier tier = vm::Tier::Optimized;
  bool polls = false;                  // Loops stop at safepoints.
  bool speculates = false;             // False prunes nothing and assumes nothing from the profile.
  ClosedWorld* closedWorld = nullptr;  // Only for hardware.

  // Barriers; see vm::Barriers.
  bool hasGuards = false;
  bool dropsSilentStores = false;  // See vm/heap/silent_stores.h.
  bool marksCards = false;
  Address cardTableBias = 0;
  vm::Watch watch = nullptr;
  bool callsForFullFence = false;  // The processor's fence is not enough, since other nodes share the heap.
  bool pausesInSpinLoops = false;  // Another node sends a plain write only when it is asked.
  TrappingGuards trappingGuards = TrappingGuards::None;
  // Whether objects of this kind need their guards. Null if no guard may be omitted.
  bool (*needsGuard)(vm::ObjectKind kind) = nullptr;

  // Counters. Code that counts does so either exactly as the interpreter would, or for a profile.
  bool counts = false;
  bool countsExactly = false;
  bool isProfiling = false;
  // Whether the method has counts of its own in the profile.
  bool (*isProfiled)(const vm::Method& method) = [](const vm::Method&) { return false; };

  // For those who work on the compiler.
  bool checksItself = false;
  bool printsPasses = false;
};

}  // namespace ferry::jit
