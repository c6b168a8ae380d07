// Runs a program under many seeds. FERRY_SEED replays one, and FERRY_SCHEDULES searches for longer.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/unit/channels/simulator.h"

namespace ferry::dsm::channels::test {

// `play` runs one seed, and returns what went wrong.
inline void checkSchedules(uint64_t count, const std::function<std::string(uint64_t seed)>& play) {
  const char* only = std::getenv("FERRY_SEED");
  if (const char* wanted = std::getenv("FERRY_SCHEDULES")) count = std::stoull(wanted);
  uint64_t first = only != nullptr ? std::stoull(only) : 0;
  for (uint64_t seed = first; seed < first + (only != nullptr ? 1 : count); seed++) {
    std::string failure = play(seed);
    REQUIRE_MESSAGE(failure.empty(), "FERRY_SEED=", seed, ": ", failure);
  }
}

}  // namespace ferry::dsm::channels::test
