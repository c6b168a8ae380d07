// The phases of the cluster-wide collection that settle references, under random schedules.
#include <doctest/doctest.h>

#include "tests/unit/dsm/settings.h"

namespace ferry::dsm::sim {
namespace {

constexpr uint64_t kSchedules = 600 * kProtocols;
constexpr Shape kLink{.holdsReferences = true};

// Threads on any nodes make a ring of finalizable objects, each registered on any node, and then drop it.
class Ring {
 public:
  explicit Ring(Simulator& sim) : sim_(sim), root_(sim.global({.isVolatile = true, .holdsReferences = true})) {
    sim.spawn(sim.anyNode(), [this](Thread& thread) { return extend(thread); });
  }

  void expectFinalizations(unsigned count, const char* complaint) {
    for (Ref link : links_) sim_.expect(sim_.object(link).finalizations == count, complaint);
  }

  size_t walks = 0;
  static constexpr size_t kLinks = 4;

  Task<> drop(Thread& thread) const { return thread.write(root_, 0, 0); }

 private:
  Task<> extend(Thread& thread) {
    Ref link = links_.emplace_back(thread.allocate(kLink));
    sim_.object(link).finalizer = [this, link](Thread& finalizer) { return walk(finalizer, link); };
    sim_.vm(sim_.anyNode()).registerFinalizer(link);
    Ref last = co_await thread.read(root_);
    co_await thread.write(link, 0, last);
    co_await thread.write(root_, 0, link);
    if (links_.size() < kLinks) co_return sim_.spawn(sim_.anyNode(), [this](Thread& next) { return extend(next); });
    while (last != links_.front()) last = co_await thread.read(last);
    co_await thread.write(last, 0, link);
  }

  // A finalizer finds the latest contents of all that its object reaches.
  Task<> walk(Thread& thread, Ref start) {
    Ref at = start;
    for (size_t step = 0; step < kLinks && sim_.expect(at != 0, "a finalizer found the ring broken"); step++) {
      at = co_await thread.read(at);
    }
    if (at == start) walks++;
  }

  Simulator& sim_;
  const Ref root_;
  std::vector<Ref> links_;
};

void runOn(Simulator& sim, Code code) {
  sim.spawn(sim.anyNode(), std::move(code));
  sim.run();
  sim.finish();
}

TEST_CASE("objects on several nodes are finalized together, once, with their contents, and only when unreachable") {
  auto collect = [](Thread& thread) { return thread.collectEverywhere(); };
  for (uint64_t seed = 0; seed < kSchedules; seed++) {
    Simulator sim(settingsOf(seed));
    Ring ring(sim);
    sim.run();
    sim.finish();
    runOn(sim, collect);
    ring.expectFinalizations(0, "a reachable object was finalized");
    runOn(sim, [&](Thread& thread) { return ring.drop(thread); });
    runOn(sim, collect);
    ring.expectFinalizations(1, "one collection did not finalize the whole ring");
    sim.expect(ring.walks == Ring::kLinks, "a finalizer did not get round the ring");
    runOn(sim, collect);
    ring.expectFinalizations(1, "an object was finalized twice");
    for (NodeId node = 0; node < sim.config.nodes; node++) {
      sim.expect(sim.vm(node).heap.size() <= 1, "a finalized object was not freed");
    }
    REQUIRE_MESSAGE(sim.failure().empty(), sim.failure(), " with seed ", seed);
  }
}

TEST_CASE("all nodes clear soft references for a thread that asks them to, even if it joins another's collection") {
  for (uint64_t seed = 0; seed < kSchedules; seed++) {
    Simulator sim(settingsOf(seed));
    for (bool clears : {false, true, false}) {
      sim.spawn(sim.anyNode(), [&sim, clears](Thread& thread) -> Task<> {
        co_await thread.sleep(1 + sim.below(4 * kLatency));
        co_await thread.collectEverywhere(clears);
      });
    }
    sim.run();
    sim.finish();
    for (NodeId node = 0; node < sim.config.nodes; node++) {
      sim.expect(sim.vm(node).softClearings == 1, "a node did not clear them in exactly one collection");
    }
    REQUIRE_MESSAGE(sim.failure().empty(), sim.failure(), " with seed ", seed);
  }
}

}  // namespace
}  // namespace ferry::dsm::sim
