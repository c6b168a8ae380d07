// What each operation sends, message by message.
#include "tests/unit/dsm/cluster.h"

namespace ferry::dsm::sim {
namespace {

TEST_CASE("what stays on one node sends nothing and has no state") {
  for (Protocol protocol : kAllProtocols) {
    Cluster cluster({.nodes = 3, .protocol = protocol});
    Ref data = cluster.global(kPlain, 1);
    Ref flag = cluster.global(kVolatile, 1);
    CHECK(cluster.lock(1, data, data) == "");
    CHECK(cluster.write(1, flag) == "");
    CHECK(cluster.read(1, flag) == "");
    CHECK(cluster.vm(1).node.recordCount() == 0);
    CHECK(cluster.vm(1).node.noticeCount() == 0);
  }
}

TEST_CASE("with homes, a fault takes two messages, or three if the home is neither end") {
  Cluster cluster({.nodes = 3});
  Ref data = cluster.global(kPlain, 1);
  CHECK(cluster.read(2, data) == "2>1 Request, 1>2 ReadReply+c");
  CHECK(cluster.read(2, data) == "");
  CHECK(cluster.write(2, data) == "2>1 Request, 1>2 Grant");  // Its copy is current, so no data comes.
  CHECK(cluster.write(2, data) == "");
  CHECK(cluster.write(0, data) == "0>1 Request, 1>2 Forward, 2>0 Grant+n+c");
  CHECK(cluster.write(1, data) == "1>0 Forward, 0>1 Grant+n+c");
}

TEST_CASE("as in the paper, a read and a lock take three messages by way of the master, and a write four") {
  Cluster cluster(Config::paper(3, Protocol::Lsi));
  Ref data = cluster.global({.cells = 5000}, 2);
  Ref other = cluster.global(kPlain, 2);
  CHECK(cluster.read(1, data) == "1>0 Request, 0>2 Forward, 2>1 ReadReply+c");
  CHECK(cluster.read(1, data, 4999) == "");
  CHECK(cluster.lock(1, data) == "1>0 TokenRequest, 0>2 TokenForward, 2>1 Token");
  CHECK(cluster.write(1, other) == "1>0 Request, 0>2 Forward, 2>1 Grant+c, 1>0 UnlockRecord");
  Ref child = cluster.global(kThreadObject, 1);
  std::string sent = cluster.on(1, [=](Thread& thread) -> Task<> {
    thread.start(child, 2, [](Thread&) -> Task<> { co_return; });
    co_return;
  });
  CHECK(sent.starts_with("1>0 SignalRequest+n, 0>2 SignalForward+n, "));
}

TEST_CASE("the four protocols differ in when news of a write travels, and whether the data goes with it") {
  struct Expected {
    Protocol protocol;
    std::string release, acquire, read;
  };
  const Expected table[] = {
      {Protocol::Lsi, "", "1>0 TokenRequest, 0>1 Token+n", "1>0 Request, 0>1 ReadReply+c"},
      {Protocol::Lsu, "", "1>0 TokenRequest, 0>1 Token+n+c", ""},
      {Protocol::Esi, "0>1 Push+n, 0>2 Push+n, 1>0 PushAck, 2>0 PushAck", "1>0 TokenRequest, 0>1 Token",
       "1>0 Request, 0>1 ReadReply+c"},
      // Node 2 never had a copy, so it gets none, and its push need not wait for the handshake.
      {Protocol::Esu, "0>2 Push+n, 0>1 Push+n+c, 2>0 PushAck, 1>0 PushAck", "1>0 TokenRequest, 0>1 Token", ""},
  };
  for (const Expected& expected : table) {
    Cluster cluster({.nodes = 3, .protocol = expected.protocol});
    Ref lock = cluster.global(kPlain, 0);
    Ref data = cluster.global(kPlain, 0);
    cluster.read(1, data);
    CHECK(cluster.lock(0, lock, data) == expected.release);
    CHECK(cluster.lock(0, lock) == "");  // Nothing is new.
    CHECK(cluster.lock(1, lock) == expected.acquire);
    CHECK(cluster.read(1, data) == expected.read);
    CHECK(cluster.lock(1, lock) == "");  // The token stays.
  }
}

TEST_CASE("an eager release holds back the token until every node has answered") {
  Cluster cluster({.nodes = 3, .protocol = Protocol::Esi});
  Ref data = cluster.global(kPlain, 0);
  cluster.read(1, data);
  cluster.spawn(0, [=](Thread& thread) -> Task<> {
    co_await thread.enter(data);
    co_await thread.sleep(4 * kLatency);
    co_await thread.write(data, 0, 1);
    co_await thread.exit(data);
  });
  CHECK(cluster.lock(1, data) == "1>0 TokenRequest, 0>1 Push+n, 0>2 Push+n, 1>0 PushAck, 2>0 PushAck, 0>1 Token");
}

TEST_CASE("a notice that a third node passes on invalidates, also under an update protocol") {
  Cluster cluster({.nodes = 3, .protocol = Protocol::Lsu});
  Ref data = cluster.global(kPlain, 0);
  cluster.read(2, data);
  cluster.lock(0, data, data);
  cluster.lock(1, data);
  CHECK(cluster.lock(2, data) == "2>0 TokenRequest, 0>1 TokenForward, 1>2 Token+n");
  CHECK(cluster.read(2, data) == "2>0 Request, 0>2 ReadReply+c");
}

TEST_CASE("a volatile write first takes back every copy, in every protocol") {
  for (Protocol protocol : kAllProtocols) {
    Cluster cluster({.nodes = 4, .protocol = protocol});
    Ref flag = cluster.global(kVolatile, 0);
    cluster.read(1, flag);
    cluster.read(2, flag);
    CHECK(cluster.read(2, flag) == "");
    CHECK(cluster.write(0, flag) == "0>1 Invalidate, 0>2 Invalidate, 1>0 InvalidateAck, 2>0 InvalidateAck");
    CHECK(cluster.write(0, flag) == "");
    cluster.read(1, flag);
    cluster.read(2, flag);
    CHECK(cluster.write(1, flag) == "1>0 Request, 0>2 Invalidate, 2>0 InvalidateAck, 0>1 Grant");
  }
}

TEST_CASE("an atomic access makes one chunk strong, and does not trust a lazy copy") {
  Cluster cluster({.nodes = 2, .readAheadBytes = 0});
  Ref array = cluster.global({.cells = 1024}, 0);
  cluster.read(1, array, 0);
  cluster.read(1, array, 1000);
  CHECK(cluster.on(1, [=](Thread& thread) -> Task<> { co_await thread.readVolatile(array, 0); }) ==
        "1>0 Request, 0>1 ReadReply+n+c");
  CHECK(cluster.write(0, array, 1) == "0>1 Invalidate, 1>0 InvalidateAck");
  CHECK(cluster.write(0, array, 1000) == "");
}

TEST_CASE("read-ahead brings the next chunks, up to its budget") {
  Cluster cluster({.nodes = 2, .readAheadBytes = 8 * kKiB});
  Ref array = cluster.global({.cells = 5 * 512}, 0);
  CHECK(cluster.read(1, array, 0) == "1>0 Request, 0>1 ReadReply+c+c+c");
  CHECK(cluster.read(1, array, 2 * 512) == "");
  CHECK(cluster.read(1, array, 3 * 512) == "1>0 Request, 0>1 ReadReply+c+c");
}

TEST_CASE("read-ahead follows references, but not to what is strong, held already or owned elsewhere") {
  Cluster cluster({.nodes = 3});
  Ref spine = cluster.global({.cells = 5, .holdsReferences = true}, 0);
  Ref link = cluster.global({.holdsReferences = true}, 0);
  Ref leaf = cluster.global(kPlain, 0);
  Ref held = cluster.global(kPlain, 0);
  uint32_t index = 0;
  for (Ref referent : {link, spine, held, cluster.global(kVolatile, 0), cluster.global(kPlain, 2)}) {
    cluster.write(0, spine, index++, referent);
  }
  cluster.write(0, link, 0, leaf);
  cluster.read(1, held);
  CHECK(cluster.read(1, spine) == "1>0 Request, 0>1 ReadReply+c+c+c");
  CHECK(cluster.read(1, leaf) == "");
}

TEST_CASE("threads of one node cannot keep a monitor from another for long") {
  Cluster cluster({.nodes = 2, .localHandOffs = 3});
  Ref lock = cluster.global(kPlain, 0);
  std::string order;
  auto enterOnce = [&](char name) -> Code {
    return [&, name](Thread& thread) -> Task<> {
      co_await thread.enter(lock);
      order += name;
      co_await thread.sleep(4 * kLatency);
      co_await thread.exit(lock);
    };
  };
  for (int local = 0; local < 7; local++) cluster.spawn(0, enterOnce('0'));
  cluster.on(1, enterOnce('1'));
  CHECK(order == "00001000");
}

TEST_CASE("a post arrives behind the notices of earlier writes") {
  Cluster cluster({.nodes = 2});
  Ref data = cluster.global(kPlain, 0);
  cluster.read(1, data);
  cluster.write(0, data);
  cluster.vm(0).node.post(1, {1, 2, 3});
  cluster.runWell();
  CHECK(cluster.vm(1).delivered == std::vector<Bytes>{{1, 2, 3}});
  CHECK(cluster.read(1, data) == "1>0 Request, 0>1 ReadReply+c");
}

TEST_CASE("a reader whose copies are overtaken twice asks for ownership") {
  Cluster cluster({.nodes = 3});
  Ref data = cluster.global(kPlain, 0);
  UnitId unit = cluster.object(data).id;
  // Behind each reply the owner writes again, and the notice reaches the reader first, by way of node 2.
  std::string kinds;
  cluster.onSend = [&](NodeId, NodeId, const Message& message) {
    kinds += fmt::format("{} ", nameOf(message.body));
    if (!std::holds_alternative<ReadReply>(message.body)) return;
    Version next = message.copies.front().version + 1;
    cluster.spawn(0, [=](Thread& thread) { return thread.write(data, 0, 1); });
    cluster.after(kLatency / 2, [&cluster, unit, next] {
      cluster.vm(1).receive(2, {Message{{{unit, next, 0, next}}, {{0, next}}, {}, Heartbeat{}}});
    });
  };
  cluster.spawn(1, [=](Thread& thread) -> Task<> { co_await thread.read(data); });
  cluster.runWell();
  CHECK(kinds == "Request ReadReply Request ReadReply Request Grant ");
}

}  // namespace
}  // namespace ferry::dsm::sim
