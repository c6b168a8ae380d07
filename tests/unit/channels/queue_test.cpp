#include <map>

#include "tests/unit/channels/schedules.h"

namespace ferry::dsm::channels::test {
namespace {

using Patience = Thread::Patience;

// Threads on any nodes send, receive, select and time out on one channel, until one of them closes it. What they saw is
// then held against what a single queue in one place could have shown.
struct Crowd {
  struct Span {
    uint64_t begin = 0;
    uint64_t end = 0;
  };
  struct History {
    Span sent;
    Span received;
  };

  explicit Crowd(Simulator& simulator) : simulator(simulator) {
    simulator.start(simulator.anyNode(), [this](Thread& thread) { return main(thread); });
  }

  Patience anyPatience() {
    return simulator.below(2) == 0 ? Patience::Endless : static_cast<Patience>(simulator.below(3));
  }

  Routine send(Thread& thread) {
    for (unsigned left = 4 + simulator.below(16); left > 0; left--) {
      co_await thread.idle(simulator.below(4) == 0 ? simulator.below(60) : 0);
      uint64_t number = ++lastNumber;
      Span span{simulator.now()};
      co_await thread.call(channel, Verb::Send, number, anyPatience());
      span.end = simulator.now();
      if (thread.reply.status == Status::Done) messages[number].sent = span;
      if (thread.reply.status == Status::NotNow) foundFull.push_back(span);
      if (thread.reply.status == Status::Closed) simulator.require(closing.begin != 0, "closed too early");
    }
    if (--sendersLeft > closesAt || closing.begin != 0) co_return;
    closing.begin = simulator.now();
    co_await thread.call(channel, Verb::Close);
    closing.end = simulator.now();
  }

  Routine receive(Thread& thread) {
    do {
      co_await thread.idle(simulator.below(4) == 0 ? simulator.below(60) : 0);
      if (simulator.below(4) == 0) {
        std::vector<Address> both = {silent, channel};
        co_await thread.peek(both);
        simulator.require(thread.reply.number == 1, "a silent channel was ready");
      }
      Span span{simulator.now()};
      co_await thread.call(channel, Verb::Receive, 0, anyPatience());
      span.end = simulator.now();
      if (thread.reply.status != Status::Done) {
        foundEmpty.push_back(span);
      } else {
        simulator.require(std::exchange(messages[thread.reply.value.bits].received, span).end == 0, "received twice");
      }
    } while (thread.reply.status != Status::Closed);
    if (--receiversLeft == 0) co_await thread.call(silent, Verb::Abandon);
  }

  Routine main(Thread& thread) {
    co_await thread.open(1);
    silent = thread.reply.number;
    co_await thread.open(capacity);
    channel = thread.reply.number;
    for (unsigned count = sendersLeft; count > 0; count--) {
      simulator.start(simulator.anyNode(), [this](Thread& other) { return send(other); });
    }
    for (unsigned count = receiversLeft; count > 0; count--) {
      simulator.start(simulator.anyNode(), [this](Thread& other) { return receive(other); });
    }
  }

  std::string judge() const {
    auto countOf = [&](auto holds) {
      return std::ranges::count_if(messages, [&](const auto& entry) { return holds(entry.second); });
    };
    for (const auto& [number, one] : messages) {
      if (one.sent.end == 0) return "a refused message was received";
      if (one.received.end == 0) return "a message was lost";
      if (one.sent.begin > closing.end) return "a send succeeded after the close";
      const History& it = one;
      if (countOf([&](History other) {
            return other.sent.end < it.sent.begin && it.received.end < other.received.begin;
          }) != 0) {
        return "a message overtook an earlier one";
      }
      if (countOf([&](History other) { return other.sent.end <= it.sent.end && other.received.begin > it.sent.end; }) >
          capacity) {
        return "a send did not wait at a full channel";
      }
    }
    for (Span span : foundEmpty) {
      if (countOf([&](History one) { return one.sent.end < span.begin && one.received.begin > span.end; }) != 0) {
        return "a receive missed a message";
      }
    }
    for (Span span : foundFull) {
      if (countOf([&](History one) { return one.sent.begin < span.end && one.received.end > span.begin; }) < capacity) {
        return "a send missed a free place";
      }
    }
    return "";
  }

  Simulator& simulator;
  const uint32_t capacity = 1 + simulator.below(10);
  unsigned sendersLeft = 1 + simulator.below(3);
  unsigned receiversLeft = 1 + simulator.below(3);
  const unsigned closesAt = simulator.below(2);  // With this many senders still at work.
  Address channel = 0;
  Address silent = 0;
  uint64_t lastNumber = 0;
  std::map<uint64_t, History> messages;
  std::vector<Span> foundFull;
  std::vector<Span> foundEmpty;
  Span closing;
};

std::string playCrowd(Simulator simulator) {
  Crowd crowd(simulator);
  std::string failure = simulator.run();
  return failure.empty() ? crowd.judge() : failure;
}

TEST_CASE("a channel behaves as one queue in one place") {
  checkSchedules(10000, [](uint64_t seed) { return playCrowd(Simulator(seed)); });
}

TEST_CASE("it does not if another sender may pass a lease") {
  auto breakRule = [](Config& config) { config.recallsForOtherSenders = false; };
  std::string failure;
  for (uint64_t seed = 0; seed < 10000 && failure.empty(); seed++) failure = playCrowd(Simulator(seed, breakRule));
  CHECK(failure == "a message overtook an earlier one");
}

// Node 0 opens both channels, and node 1 echoes. Returns the frames and translations of the whole run.
std::pair<uint64_t, uint64_t> pingPong(unsigned trips, bool caches) {
  uint64_t seed = 0;
  while (Simulator(seed).nodes != 2) seed++;
  Simulator simulator(seed, [&](Config& config) { config = {.caches = caches}; });
  simulator.gathersStreams = false;
  std::array<Address, 2> channels{};
  auto echo = [&](Thread& thread) -> Routine {
    for (unsigned trip = 0; trip < trips; trip++) {
      co_await thread.call(channels[0], Verb::Receive);
      co_await thread.send(channels[1], trip);
    }
  };
  simulator.start(0, [&](Thread& thread) -> Routine {
    for (Address& channel : channels) {
      co_await thread.open(1);
      channel = thread.reply.number;
    }
    simulator.start(1, echo);
    for (unsigned trip = 0; trip < trips; trip++) {
      co_await thread.send(channels[0], trip);
      co_await thread.call(channels[1], Verb::Receive);
    }
    for (Address channel : channels) co_await thread.call(channel, Verb::Close);
  });
  REQUIRE(simulator.run() == "");
  return {simulator.frames(), simulator.count(Event::Translation)};
}

TEST_CASE("a round trip comes down to one frame each way, even through channels that hold one message") {
  auto [frames, translations] = pingPong(100, /*caches=*/true);
  CHECK(pingPong(200, /*caches=*/true) == std::pair(frames + 200, translations));
}

TEST_CASE("without the cache every send to another node is translated") {
  CHECK(pingPong(200, /*caches=*/false).second == pingPong(100, /*caches=*/false).second + 200);
}

}  // namespace
}  // namespace ferry::dsm::channels::test
