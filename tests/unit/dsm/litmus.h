// Small programs, each aimed at one way to get a shared heap wrong. The simulator judges every access by the memory
// model and expects every thread to end; a program adds only what it alone can know.
#pragma once

#include <span>

#include "tests/unit/dsm/simulator/simulator.h"

namespace ferry::dsm::sim {

struct Litmus {
  const char* name;
  void (*setUp)(Simulator& simulator);
};

std::span<const Litmus> litmusPrograms();

}  // namespace ferry::dsm::sim
