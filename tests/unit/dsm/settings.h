// One number gives the protocol, the cluster and the schedule of a simulated run.
#pragma once

#include "tests/unit/dsm/litmus.h"

namespace ferry::dsm::sim {

constexpr uint64_t kProtocols = 5;

inline const Litmus& programOf(uint64_t seed) { return litmusPrograms()[seed / kProtocols % litmusPrograms().size()]; }

// Limits are tiny, so that small programs run into them.
inline Settings settingsOf(uint64_t seed, Rule without = Rule::None) {
  std::mt19937_64 random(~seed);
  auto nodes = static_cast<NodeId>(2 + random() % 3);
  Config config = Config::paper(nodes, static_cast<Protocol>(seed % kProtocols));
  if (random() % 4 != 0) {
    config.directory = random() % 4 == 0 ? DirectoryKind::Master : DirectoryKind::Home;
    config.chunksArrays = true;
    config.readAheadBytes = random() % 128;
    config.localHandOffs = random() % 3;
    if (random() % 4 == 0) config.updateBytes = 16;
    if (random() % 4 == 0) config.noticeLimit = random() % 4;
    config.updateBytesPerFault = random() % 64;
    config.chunksAhead = random() % 4;
    config.mostReadAheadBytes = config.readAheadBytes << random() % 3;
    config.loneMerges = 1 + random() % 4;
  }
  uint64_t shortageOdds = random() % 2 == 0 ? 1 + random() % 4 : 0;
  return {.config = config,
          .seed = seed,
          .cellsPerChunk = 2,
          .without = without,
          .shortageOdds = shortageOdds,
          .groupingOdds = random() % 3};
}

}  // namespace ferry::dsm::sim
