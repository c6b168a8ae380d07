// Whole programs, counted in messages and bytes. `test_dsm -ts=traffic` prints the figures.
#include "tests/unit/dsm/cluster.h"
#include "tests/unit/dsm/workloads.h"

namespace ferry::dsm::sim {
namespace {

Traffic trafficOf(const Config& config, const std::function<void(Simulator&)>& setUp) {
  Cluster cluster(config);
  setUp(cluster);
  cluster.runWell();
  return cluster.traffic;
}

struct Comparison {
  Traffic lsi, lsu, esi, esu;
};

Comparison compareAsInPaper(const char* name, NodeId nodes, const std::function<void(Simulator&)>& setUp) {
  std::string row = fmt::format("{} on {} nodes:", name, nodes);
  auto under = [&](Protocol protocol) {
    Traffic traffic = trafficOf(Config::paper(nodes, protocol), setUp);
    row += fmt::format(" | {} / {}", traffic.messages, traffic.bytes / 1000);
    return traffic;
  };
  Comparison result{under(Protocol::Lsi), under(Protocol::Lsu), under(Protocol::Esi), under(Protocol::Esu)};
  MESSAGE(row);
  return result;
}

TEST_SUITE("traffic") {
  TEST_CASE("PMC: update sends fewer messages than invalidate") {
    for (NodeId nodes : {2, 3, 4}) {
      auto [lsi, lsu, esi, esu] = compareAsInPaper("PMC", nodes, [](auto& sim) { producerAndConsumers(sim, 8, 100); });
      CHECK(lsu.messages < lsi.messages);
      CHECK(esu.messages < esi.messages);
    }
  }

  TEST_CASE("JCB: update sends more bytes than invalidate") {
    for (NodeId nodes : {2, 3, 4}) {
      auto [lsi, lsu, esi, esu] = compareAsInPaper("JCB", nodes, [](auto& sim) { jacobi(sim, 240, 8, 25); });
      CHECK(lsu.bytes > lsi.bytes);
      CHECK(esu.bytes > esi.bytes);
    }
  }

  TEST_CASE("MM: lazy sends fewer messages than eager") {
    for (NodeId nodes : {2, 3, 4}) {
      auto [lsi, lsu, esi, esu] = compareAsInPaper("MM", nodes, [](auto& sim) { matrixProduct(sim, 20); });
      CHECK(lsi.messages < esi.messages);
      CHECK(lsu.messages < esu.messages);
    }
  }

  // Each node has a thread, an object and a monitor. In each round it locks and updates its right neighbour's.
  TEST_CASE(
      "up to 256 nodes, a lazy critical section costs a fixed number of messages, and an eager one two per node") {
    constexpr size_t kRounds = 2;
    auto ring = [](Simulator& sim) {
      std::vector<Ref> objects(sim.config.nodes);
      for (NodeId node = 0; node < sim.config.nodes; node++) objects[node] = sim.global(kPlain, node);
      for (NodeId node = 0; node < sim.config.nodes; node++) {
        sim.spawn(node, [=](Thread& thread) -> Task<> {
          for (size_t round = 1; round <= kRounds; round++) {
            Ref object = objects[(node + round) % objects.size()];
            co_await thread.enter(object);
            Value value = co_await thread.read(object);
            co_await thread.write(object, 0, value + 1);
            co_await thread.exit(object);
            co_await thread.sleep(64 * kLatency);
          }
        });
      }
    };
    for (NodeId nodes : {4, 16, 64, 256}) {
      size_t sections = kRounds * nodes;
      Traffic home = trafficOf({.nodes = nodes}, ring);
      Traffic master = trafficOf({.nodes = nodes, .directory = DirectoryKind::Master}, ring);
      Traffic eager = trafficOf({.nodes = nodes, .protocol = Protocol::Esi}, ring);
      std::string row = fmt::format("{} nodes:", nodes);
      for (const Traffic& traffic : {home, master, eager}) {
        row += fmt::format(" | {:.1f} / {} / {}", 1.0 * traffic.messages / sections, traffic.bytes / sections,
                           std::ranges::max(traffic.handledBy));
      }
      MESSAGE(row);
      CHECK(home.messages <= 9 * sections);
      CHECK(std::ranges::max(home.handledBy) <= 18 * kRounds);
      CHECK(master.messages <= 10 * sections);
      CHECK(master.handledBy[kMaster] >= 5 * sections);
      CHECK(eager.messages == home.messages + 2 * (nodes - 1) * sections);
    }
  }

  TEST_CASE("on 256 nodes, a volatile write invalidates its readers and no others") {
    Cluster cluster({.nodes = 256});
    Ref flag = cluster.global(kVolatile, 0);
    for (NodeId reader : {1, 62, 63, 255}) cluster.read(reader, flag);
    size_t before = cluster.traffic.messages;
    CHECK(cluster.write(0, flag).starts_with("0>1 Invalidate, 0>62 Invalidate, 0>63 Invalidate, 0>255 Invalidate, "));
    CHECK(cluster.traffic.messages == before + 8);
  }
}

}  // namespace
}  // namespace ferry::dsm::sim
