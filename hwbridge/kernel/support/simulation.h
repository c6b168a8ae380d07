// What a built design offers the RTL device: its ports, and a way to let them take effect. The buses are modelled on
// the other side, so a change to a manifest's wiring needs no new build.
//
// This file is part of every build's recipe, so the two sides always agree on it.
#pragma once

#include <cstddef>

namespace ferry::hwbridge {

struct SimulatedPort {
  const char* name;
  void* data;  // An integer of 1, 2, 4 or 8 bytes, or else 32-bit words from the lowest up. Spare bits are zero.
  unsigned bits;
  bool isInput;
};

class Simulation {
 public:
  virtual ~Simulation() = default;

  // Null past the last one.
  virtual const SimulatedPort* port(size_t index) const = 0;
  // Whether the file could be opened.
  virtual bool recordWaves(const char* file) = 0;

  // A thread evaluates only between these two.
  virtual void enter() = 0;
  virtual void leave() = 0;
  // Runs half a cycle. Returns null, or why the design has stopped for good.
  virtual const char* evaluate() = 0;
};

// A built design exports this as `ferry_simulation`. $readmemh looks in `folder`.
using NewSimulation = Simulation*(const char* folder);

// The rest is shared by the two halves of a built design.

struct SimulationStopped {
  char reason[512];
};

extern thread_local const char* kernelFolder;

}  // namespace ferry::hwbridge

int ferryPrint(const char* format, ...);
