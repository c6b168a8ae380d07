#include "vm/config/run_config.h"

#include <doctest/doctest.h>

#include <string>

namespace ferry::vm {
namespace {

// The validation asks only whether a part is there.
template <typename Part>
Part* somePart() {
  static std::max_align_t place;
  return reinterpret_cast<Part*>(&place);
}

void ignoreAccess(gc::Object* /*object*/, size_t /*bytes*/, gc::Access /*access*/) {}

RunConfig plainRun() {
  RunConfig config;
  config.authority = somePart<Authority>();
  config.rawMemory = somePart<RawMemory>();
  return config;
}

RunConfig onNode(uint16_t node, uint16_t nodes, RunConfig config = plainRun()) {
  config.node = node;
  config.nodes = nodes;
  config.cluster = somePart<Cluster>();
  config.barriers.guard = somePart<Guard>();
  return config;
}

RunConfig withFpga(RunConfig config = plainRun()) {
  config.barriers.counts = true;
  config.barriers.watch = ignoreAccess;
  return config;
}

RunConfig profiled(RunConfig config = plainRun()) {
  config.barriers.counts = true;
  config.isProfiling = true;
  return config;
}

std::string conflictIn(const RunConfig& config) { return std::string(findConflict(config).value_or("")); }

TEST_CASE("each way to run that the command line offers is valid") {
  for (const RunConfig& config :
       {plainRun(), profiled(), withFpga(), onNode(0, 1), onNode(0, 3), onNode(2, 3), withFpga(onNode(1, 2))}) {
    CHECK(conflictIn(config) == "");
  }
}

TEST_CASE("a run needs an authority and raw memory") {
  RunConfig config = plainRun();
  SUBCASE("no authority") { config.authority = nullptr; }
  SUBCASE("no raw memory") { config.rawMemory = nullptr; }
  CHECK(conflictIn(config) == "a run needs an authority and raw memory");
}

TEST_CASE("a node needs a place in a cluster, and a guard") {
  CHECK(conflictIn(onNode(2, 2)) == "this node is not one of the run's nodes");
  RunConfig config = onNode(1, 2);
  config.barriers.guard = nullptr;
  CHECK(conflictIn(config) == "a cluster needs a guard");
  config.cluster = nullptr;
  CHECK(conflictIn(config) == "several nodes need a cluster");
}

TEST_CASE("a watch and a profile need counts") {
  RunConfig watched = withFpga();
  watched.barriers.counts = false;
  CHECK(conflictIn(watched) == "a watch hears only of counted accesses");
  RunConfig profile = profiled();
  profile.barriers.counts = false;
  CHECK(conflictIn(profile) == "a profile needs counts");
}

TEST_CASE("a profile excludes the barriers that it would skip") {
  CHECK(conflictIn(profiled(onNode(0, 2))) == "the interpreter applies no guard while it profiles");
  CHECK(conflictIn(profiled(withFpga())) == "compiled code tells a watch of no access while it profiles");
}

TEST_CASE("the installed configuration says which node this is") {
  installRunConfig(onNode(2, 3));
  CHECK(thisNode() == 2);
  CHECK(nodeCount() == 3);
  CHECK(isWorker());
}

}  // namespace
}  // namespace ferry::vm
