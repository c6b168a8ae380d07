// What the adaptive protocol does for much data, message by message: groups, prefetching, deferred notices and news.
#include "dsm/heap/polling.h"
#include "tests/unit/dsm/cluster.h"

namespace ferry::dsm::sim {
namespace {

constexpr Config kTwoNodes{.nodes = 2, .protocol = Protocol::Adaptive};
// Each object then takes a fault of its own.
constexpr Config kWithoutGuesses{
    .nodes = 2, .protocol = Protocol::Adaptive, .readAheadBytes = 0, .updateBytesPerFault = 0};
constexpr uint32_t kChunkCells = 4 * kKiB / sizeof(Cell);

std::vector<Ref> globals(Cluster& cluster, size_t count) {
  std::vector<Ref> objects(count);
  for (Ref& object : objects) object = cluster.global(kPlain, 0);
  return objects;
}

// Node 0 writes them all, and node 1 then synchronizes with it.
void rewrite(Cluster& cluster, Ref lock, const std::vector<Ref>& objects) {
  for (Ref object : objects) cluster.lock(0, lock, object);
  cluster.lock(1, lock);
}

size_t requestsToRead(Cluster& cluster, std::span<const Ref> objects) {
  size_t before = cluster.traffic.sentBy[1];
  for (Ref object : objects) cluster.read(1, object);
  return cluster.traffic.sentBy[1] - before;
}

TEST_SUITE("bulk") {
  TEST_CASE("a group is read and owned in one round trip each, and has one record") {
    Cluster cluster(kWithoutGuesses, /*groupingOdds=*/1);
    std::vector<Ref> members = globals(cluster, 100);
    CHECK(requestsToRead(cluster, members) == 1);
    for (Ref member : members) cluster.write(1, member);
    CHECK(cluster.traffic.sentBy[1] == 2);
    for (NodeId node : {0, 1}) CHECK(cluster.vm(node).node.recordCount() == 1);
    cluster.finishWell();
  }

  TEST_CASE("what was used and then invalidated is fetched together, until it has twice gone unused") {
    Cluster cluster(kWithoutGuesses);
    Ref lock = cluster.global(kPlain, 0);
    std::vector<Ref> objects = globals(cluster, 5);
    requestsToRead(cluster, objects);
    rewrite(cluster, lock, objects);
    CHECK(requestsToRead(cluster, objects) == objects.size());
    rewrite(cluster, lock, objects);
    CHECK(requestsToRead(cluster, objects) == 1);
    for (size_t copies : {5, 5, 1}) {
      rewrite(cluster, lock, objects);
      CHECK(std::ranges::count(cluster.read(1, objects[0]), '+') == copies);
    }
  }

  TEST_CASE("a reader that goes through an array keeps a batch ahead") {
    constexpr uint32_t kChunks = 2000;
    Cluster cluster(kTwoNodes);
    Ref array = cluster.global({.cells = kChunks * kChunkCells}, 0);
    size_t waits = 0;
    for (uint32_t chunk = 0; chunk < kChunks; chunk++) {
      cluster.onSend = [&](NodeId /*from*/, NodeId /*to*/, const Message& message) {
        const auto* request = std::get_if<Request>(&message.body);
        if (request != nullptr && request->demand != Demand::Prefetch) waits++;
      };
      cluster.spawn(1, [=](Thread& thread) -> Task<> { co_await thread.read(array, chunk * kChunkCells); });
      cluster.runWell();
    }
    CHECK(waits <= 6);
  }

  TEST_CASE("a notice that comes with plain data waits for the next acquire") {
    Cluster cluster(kWithoutGuesses);
    Ref lock = cluster.global(kPlain, 0);
    Ref written = cluster.global(kPlain, 0);
    Ref other = cluster.global(kPlain, 0);
    cluster.read(1, written);
    cluster.lock(0, lock, written);
    CHECK(cluster.read(1, other) == "1>0 Request, 0>1 ReadReply+n+c");
    CHECK(cluster.read(1, written) == "");
    cluster.lock(1, lock);
    CHECK(cluster.read(1, written) == "1>0 Request, 0>1 ReadReply+c");
  }

  TEST_CASE("a thread that polls hears of the next write with no heartbeat, and asks only once") {
    Cluster cluster(kTwoNodes);
    Ref flag = cluster.global(kPlain, 0);
    cluster.read(1, flag);
    cluster.spawn(0, [=](Thread& thread) -> Task<> {
      co_await thread.sleep(100 * kLatency);
      co_await thread.write(flag, 0, 1);
    });
    CHECK(cluster.on(1, [=](Thread& thread) { return thread.yieldUntil(flag, 0, 1); }) ==
          "1>0 NewsRequest, 0>1 News+n, 1>0 Request, 0>1 ReadReply+c");
  }

  TEST_CASE("a thread asks for news less often the longer it has waited, and at once after it has written") {
    constexpr int64_t kStepNanos = 1000;
    Polling polling;
    int64_t now = 0;
    auto requestsIn = [&](int64_t nanos) {
      int requests = 0;
      for (int64_t end = now + nanos; now < end; now += kStepNanos) requests += polling.isRequestDue(now) ? 1 : 0;
      return requests;
    };
    CHECK(requestsIn(100'000) == 5);
    requestsIn(20'000'000);
    CHECK(requestsIn(10'000'000) == 10);
    polling.noteProgress();
    CHECK(requestsIn(100'000) == 5);
  }
}

}  // namespace
}  // namespace ferry::dsm::sim
