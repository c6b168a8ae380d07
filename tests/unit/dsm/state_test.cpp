// How much a node remembers, and that it forgets.
#include "tests/unit/dsm/cluster.h"

namespace ferry::dsm::sim {
namespace {

constexpr Shape kLink{.holdsReferences = true};

Code writeAll(const std::vector<Ref>& objects) {
  return [&objects](Thread& thread) -> Task<> {
    for (Ref object : objects) co_await thread.write(object, 0, 0);
  };
}

Code readAndLockAll(const std::vector<Ref>& objects) {
  return [&objects](Thread& thread) -> Task<> {
    for (Ref object : objects) {
      co_await thread.enter(object);
      co_await thread.read(object);
      co_await thread.exit(object);
    }
  };
}

void collectEverywhere(Cluster& cluster) {
  cluster.on(1, [](Thread& thread) { return thread.collectEverywhere(); });
}

TEST_CASE("a shared object costs a node at most 64 bytes, and half of that once its notice is dropped") {
  for (Protocol protocol : kAllProtocols) {
    for (size_t count : {300, 1000, 3000}) {
      Cluster cluster({.nodes = 3, .protocol = protocol});
      std::vector<Ref> objects(count);
      for (Ref& object : objects) object = cluster.global(kLink, 0);
      for (NodeId turn = 1; turn <= 3; turn++) {
        cluster.on(turn % 3, writeAll(objects));
        cluster.on((turn + 1) % 3, readAndLockAll(objects));
        for (NodeId node = 0; node < 3; node++) CHECK(cluster.vm(node).node.metadataBytes() <= 64 * count);
      }
      cluster.finishWell();
      for (NodeId node = 0; node < 3; node++) {
        CHECK(cluster.vm(node).node.recordCount() == count);
        CHECK(cluster.vm(node).node.metadataBytes() <= 32 * count);
      }
    }
  }
}

TEST_CASE("notices stay near their limit, though one node never hears from the others otherwise") {
  auto mostNoticesWith = [](size_t limit) {
    Cluster cluster({.nodes = 3, .noticeLimit = limit});
    std::vector<Ref> objects(2000);
    for (Ref& object : objects) object = cluster.global(kPlain, 0);
    cluster.on(1, writeAll(objects));
    cluster.finishWell();
    return cluster.mostNotices;
  };
  CHECK(mostNoticesWith(100) <= 105);
  CHECK(mostNoticesWith(10'000) == 2000);
}

TEST_CASE("a unit has one notice, however often it changes hands") {
  Cluster cluster({.nodes = 3});
  Ref data = cluster.global(kPlain, 0);
  for (int turn = 0; turn < 500; turn++) cluster.write(turn % 2, data);
  CHECK(cluster.mostNotices == 1);
  CHECK(cluster.vm(0).node.metadataBytes() < 300);
}

TEST_CASE("a local collection forgets a replica, but not what the node owns or has the token of") {
  Cluster cluster({.nodes = 2});
  Ref read = cluster.global(kVolatile, 0);
  Ref written = cluster.global(kPlain, 0);
  Ref locked = cluster.global(kPlain, 0);
  cluster.read(1, read);
  cluster.write(1, written);
  cluster.lock(1, locked);
  FakeVm& vm = cluster.vm(1);
  vm.collectLocally();
  CHECK(vm.node.recordCount() == 2);
  CHECK_FALSE(vm.heap.contains(read));
  CHECK(cluster.write(0, read) == "0>1 Invalidate, 1>0 InvalidateAck");
  CHECK(cluster.read(1, read) == "1>0 Request, 0>1 ReadReply+c");
}

TEST_CASE("the cluster-wide collection frees a ring that spans the nodes, once nothing refers to it") {
  for (DirectoryKind directory : {DirectoryKind::Home, DirectoryKind::Master}) {
    Cluster cluster({.nodes = 4, .directory = directory});
    Ref root = cluster.global(kLink, 0);
    std::vector<Ref> ring(12);
    for (size_t index = 0; index < ring.size(); index++) ring[index] = cluster.global(kLink, index % 4);
    // Each link is exported by one node, owned by a second and last locked by a third.
    for (size_t index = 0; index < ring.size(); index++) {
      cluster.write((index + 1) % 4, ring[index], 0, ring[(index + 1) % ring.size()]);
      cluster.lock((index + 2) % 4, ring[index]);
    }
    cluster.write(0, root, 0, ring[0]);
    for (Ref link : ring) cluster.object(link).isGlobal = false;

    collectEverywhere(cluster);
    for (size_t index = 0; index < ring.size(); index++) {
      for (size_t keeper = 0; keeper < 3; keeper++) CHECK(cluster.vm((index + keeper) % 4).heap.contains(ring[index]));
    }
    cluster.write(0, root, 0, 0);
    collectEverywhere(cluster);
    for (NodeId node = 0; node < 4; node++) {
      CHECK(cluster.vm(node).heap.size() == (node == 0 ? 1 : 0));
      CHECK(cluster.vm(node).node.recordCount() == 0);
    }
    cluster.finishWell();
  }
}

TEST_CASE("a stale copy keeps nothing alive, since the first waves of a collection bring its notice") {
  Cluster cluster({.nodes = 2, .readAheadBytes = 0});
  Ref holder = cluster.global(kLink, 0);
  Ref old = cluster.allocate(0, kPlain);
  cluster.write(0, holder, 0, old);
  cluster.read(1, holder);
  cluster.lock(1, holder);
  cluster.write(0, holder, 0, 0);
  REQUIRE(cluster.read(1, holder) == "");
  cluster.on(1, [=](Thread& thread) -> Task<> {
    co_await thread.enter(holder);
    co_await thread.collectEverywhere();
    co_await thread.exit(holder);
  });
  CHECK_FALSE(cluster.vm(0).heap.contains(old));
}

TEST_CASE("threads that pass each other short-lived cycles need no more room in the end than at first") {
  for (Protocol protocol : kAllProtocols) {
    Cluster cluster({.nodes = 3, .protocol = protocol});
    Ref mailbox = cluster.global(kLink, 0);
    size_t mostObjects = 0;
    size_t mostRecords = 0;
    for (NodeId node = 0; node < 3; node++) {
      cluster.spawn(node, [&, node](Thread& thread) -> Task<> {
        for (int round = 1; round <= 200; round++) {
          Ref mine = thread.allocate(kLink);
          co_await thread.enter(mailbox);
          Ref theirs = co_await thread.read(mailbox);
          co_await thread.write(mailbox, 0, round % 2 == 0 ? 0 : mine);
          co_await thread.exit(mailbox);
          if (theirs != 0 && round % 2 == 0) {
            co_await thread.write(mine, 0, theirs);
            co_await thread.write(theirs, 0, mine);
          }
          thread.dropReferences();
          if (round % 10 == 0) co_await thread.collectEverywhere();
          mostObjects = std::max(mostObjects, cluster.vm(node).heap.size());
          mostRecords = std::max(mostRecords, cluster.vm(node).node.recordCount());
        }
      });
    }
    cluster.runWell();
    CHECK(mostObjects <= 32);
    CHECK(mostRecords <= 32);
    cluster.finishWell();
  }
}

}  // namespace
}  // namespace ferry::dsm::sim
