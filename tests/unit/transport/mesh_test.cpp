// Frames between real sockets, with every node in this process.
#include "dsm/transport/mesh.h"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <thread>

#include "dsm/transport/connection.h"
#include "gc/base/address.h"
#include "gc/base/reservation.h"
#include "tests/unit/transport/loopback.h"

namespace ferry::dsm {
namespace {

using namespace std::chrono_literals;

class TestNode final : Receiver, Supervisor {
 public:
  using Handler = std::function<void(NodeId from, Frame frame)>;

  TestNode(NodeId self, Gathering& gathering, std::chrono::milliseconds timeout = 60s)
      : mesh(self, std::move(gathering.links), timeout, clock_, *this) {
    mesh.start();
  }

  ~TestNode() {
    mesh.stop();
    if (server_.joinable()) server_.join();
  }

  void serve(Handler handler) {
    handler_ = std::move(handler);
    server_ = std::thread([this] { mesh.serve(*this); });
  }

  // What the supervisor has heard next, or nothing after `patience`.
  std::string news(std::chrono::milliseconds patience = 20s) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [this] { return !news_.empty(); });
    return std::exchange(news_, {});
  }

 private:
  void receive(NodeId from, Frame frame) override { handler_(from, frame); }
  void lost(NodeId peer, const std::string& reason) override { note(fmt::format("node {} {}", peer, reason)); }
  void receiveControl(NodeId /*from*/, Frame frame) override { note({frame.begin(), frame.end()}); }

  void note(const std::string& text) {
    std::lock_guard lock(mutex_);
    news_ += text;
    changed_.notify_all();
  }

  Handler handler_;
  std::thread server_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::string news_;
  JobClock clock_{JobClock::Kind::Shared};

 public:
  Mesh mesh;  // Last, so that its I/O thread ends first.
};

Bytes patternOf(size_t size) {
  Bytes bytes(size);
  for (size_t index = 0; index < size; index++) bytes[index] = index * 31 + index / 251 + size;
  return bytes;
}

TEST_CASE("frames of every size arrive whole and in order, also when the socket is full") {
  std::vector<size_t> sizes = {0, 1, 3, 4, 5, 255, 256, 257, 30 * kMiB, 0, 3 * kMiB};
  for (size_t size = 80 * kKiB - 9; size < 80 * kKiB + 9; size++) sizes.push_back(size);
  for (size_t edge : {16 * kKiB, 112 * kKiB, kMiB}) {
    for (size_t size = edge - 17; size < edge + 2; size++) sizes.push_back(size);
  }
  for (size_t size = 0; size < 2000; size++) sizes.push_back(size * 7919 % 5000);

  std::vector<Gathering> gatherings = LoopbackJob(2, eachSecurity()).gatherAll();
  TestNode sender(0, gatherings[0]);
  for (size_t size : sizes) sender.mesh.send(1, patternOf(size));  // Nobody reads yet.

  size_t arrived = 0;
  size_t intact = 0;
  Wakeup done;
  TestNode receiver(1, gatherings[1]);
  receiver.serve([&](NodeId /*from*/, Frame frame) {
    intact += std::ranges::equal(frame, patternOf(sizes.at(arrived)));
    if (++arrived == sizes.size()) receiver.mesh.wake(done);
  });
  receiver.mesh.wait(done);
  CHECK(intact == sizes.size());
}

TEST_CASE("a frame of more than 1 GB arrives whole, and no node seems silent meanwhile") {
  constexpr size_t kSize = kGiB + 5;
  constexpr size_t kStride = 64 * kMiB + 1;
  // Its untouched pages take no memory.
  Reservation memory(alignUp(kSize, kPageBytes));
  std::span huge(pointerAt<uint8_t>(memory.begin()), kSize);
  for (size_t at = 0; at < kSize; at += kStride) huge[at] = 1 + at / kStride;
  huge.back() = 0xff;

  std::vector<Gathering> gatherings = LoopbackJob(3, Security::Tls).gatherAll();
  std::promise<bool> isIntact;
  TestNode sender(0, gatherings[0], 2s);
  TestNode receiver(1, gatherings[1], 2s);
  TestNode bystander(2, gatherings[2], 2s);
  receiver.serve([&](NodeId /*from*/, Frame frame) { isIntact.set_value(std::ranges::equal(frame, huge)); });
  sender.mesh.send(1, huge);
  std::future<bool> arrival = isIntact.get_future();
  REQUIRE(arrival.wait_for(200s) == std::future_status::ready);
  CHECK(arrival.get());
  CHECK(sender.news(0ms) + receiver.news(0ms) + bystander.news(0ms) == "");
}

TEST_CASE("a peer is lost if bytes appear in its encrypted stream") {
  std::vector<Gathering> gatherings = LoopbackJob(2, Security::Tls).gatherAll();
  TestNode node(0, gatherings[0]);
  FrameHeader plain{.size = 0, .isControl = true, .stamp = 0};
  send(gatherings[1].links[0].socket.get(), &plain, sizeof plain, 0);
  CHECK(node.news() == "node 1 sent data that was changed on the way");
}

TEST_CASE("many threads ask and wait at once, and frames are handled one at a time") {
  constexpr uint8_t kThreads = 6;
  constexpr int kRequests = 1500;
  std::vector<Gathering> gatherings = LoopbackJob(3, eachSecurity()).gatherAll();
  std::array<Wakeup, kThreads> wakeups;
  std::array<std::atomic<int>, kThreads> answers{};
  std::atomic<bool> isHandling = false;
  std::atomic<int> mistakes = 0;

  TestNode asker(0, gatherings[0]);
  TestNode first(1, gatherings[1]);
  TestNode second(2, gatherings[2]);
  for (TestNode* echo : {&first, &second})
    echo->serve([echo](NodeId from, Frame frame) { echo->mesh.send(from, frame); });
  asker.serve([&](NodeId /*from*/, Frame frame) {
    mistakes += isHandling.exchange(true);
    answers.at(frame[0])++;
    asker.mesh.wake(wakeups.at(frame[0]));
    isHandling = false;
  });

  std::vector<std::jthread> threads(kThreads);
  for (uint8_t thread = 0; thread < kThreads; thread++) {
    threads[thread] = std::jthread([&, thread] {
      for (int request = 1; request <= kRequests; request++) {
        asker.mesh.send(1 + request % 2, {&thread, 1});
        asker.mesh.wait(wakeups[thread], thread % 2 * 10us);
        mistakes += answers[thread] != request;
      }
    });
  }
  threads.clear();
  CHECK(mistakes == 0);
}

TEST_CASE("a thread that is waiting handles its answer itself") {
  std::vector<Gathering> gatherings = LoopbackJob(2, eachSecurity()).gatherAll();
  Wakeup answered;
  int handledHere = 0;
  TestNode asker(0, gatherings[0]);
  TestNode echo(1, gatherings[1]);
  echo.serve([&](NodeId from, Frame frame) {
    std::this_thread::sleep_for(2ms);
    echo.mesh.send(from, frame);
  });
  asker.serve([&, here = std::this_thread::get_id()](NodeId /*from*/, Frame /*frame*/) {
    handledHere += std::this_thread::get_id() == here;
    asker.mesh.wake(answered);
  });
  for (int request = 0; request < 40; request++) {
    asker.mesh.send(1, Frame{});
    asker.mesh.wait(answered);
  }
  CHECK(handledHere > 20);
}

TEST_CASE("a busy receiver holds up neither heartbeats, control frames nor news of a loss") {
  std::vector<Gathering> gatherings = LoopbackJob(2, eachSecurity()).gatherAll();
  std::promise<void> released;
  TestNode busy(0, gatherings[0], 1s);
  busy.serve([&](NodeId /*from*/, Frame /*frame*/) { released.get_future().wait(); });
  {
    TestNode other(1, gatherings[1], 1s);
    other.mesh.send(0, Frame{});
    CHECK(other.news(1500ms) == "");
    other.mesh.sendControl(0, Bytes{'h', 'i'});
    CHECK(busy.news() == "hi");
  }
  CHECK(busy.news() == "node 1 closed its connection");
  released.set_value();
}

TEST_CASE("a peer is lost if it is silent, or announces an oversized frame") {
  std::vector<Gathering> gatherings = LoopbackJob(2, Security::Plaintext).gatherAll();
  TestNode node(0, gatherings[0], 400ms);
  SUBCASE("silent") { CHECK(node.news() == "node 1 has been silent for 0.4 s"); }
  SUBCASE("oversized") {
    FrameHeader header{.size = kMaxFrameBytes + 1, .isControl = false, .stamp = 0};
    send(gatherings[1].links[0].socket.get(), &header, sizeof header, 0);
    CHECK(node.news() == "node 1 sent an oversized frame of 1099511627777 bytes");
  }
  node.mesh.send(1, patternOf(100));
  CHECK(node.news(500ms) == "");
}

}  // namespace
}  // namespace ferry::dsm
