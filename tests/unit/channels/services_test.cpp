#include <map>

#include "tests/unit/channels/schedules.h"

namespace ferry::dsm::channels::test {
namespace {

// Numbers go through a chain of services, which other threads move and swap at random. One stage sends several messages
// for each that it gets, and so overflows its outbox.
struct Pipeline {
  static constexpr uint64_t kMessages = 12;

  Pipeline(Simulator& simulator, unsigned stages, uint32_t capacity)
      : simulator(simulator), capacity(capacity), expected(stages), multiplier(simulator.below(stages)) {
    simulator.onMessage = [this](Thread& thread) { return handle(thread); };
    simulator.onFault = [this](Thread& thread) { return swapIn(thread); };
    simulator.start(simulator.anyNode(), [this](Thread& thread) { return main(thread); });
  }

  Routine handle(Thread& thread) {
    uint64_t stage = thread.task->service.bits;
    uint64_t number = thread.task->message.bits;
    simulator.require(number == expected[stage]++, "a stage got a message out of turn");
    uint64_t copies = stage == multiplier ? factor : 1;
    for (uint64_t copy = 0; copy < copies; copy++) co_await thread.send(channels[stage + 1], number * copies + copy);
    simulator.require(thread.reply.status == Status::Done, "a stage's send was refused");
    if (simulator.below(16) == 0) co_await thread.call(channels[stage], Verb::Move, simulator.anyNode());
  }

  Routine swapIn(Thread& thread) {
    if (simulator.below(3) == 0) co_await thread.call(thread.task->address, Verb::Move, simulator.anyNode());
  }

  Routine shuffle(Thread& thread) {
    Address stage = channels[simulator.below(expected.size())];
    co_await thread.call(stage, simulator.below(2) == 0 ? Verb::Move : Verb::SwapOut, simulator.anyNode());
  }

  Routine keepShuffling(Thread& thread) {
    for (unsigned left = 40; left > 0; left--) {
      co_await thread.idle(simulator.below(20));
      co_await shuffle(thread);
    }
  }

  Routine feed(Thread& thread) {
    for (uint64_t number = 0; number < kMessages; number++) co_await thread.send(channels[0], number);
  }

  Routine main(Thread& thread) {
    for (size_t stage = 0; stage <= expected.size(); stage++) {
      co_await thread.open(capacity);
      channels.push_back(thread.reply.number);
    }
    for (size_t stage = 0; stage < expected.size(); stage++) {
      thread.exchange().request({channels[stage], Verb::Serve, {.bits = stage}, simulator.anyNode()}, [](Reply&) {});
    }
    simulator.start(simulator.anyNode(), [this](Thread& other) { return feed(other); });
    for (int count = 0; count < 2; count++) {
      simulator.start(simulator.anyNode(), [this](Thread& other) { return keepShuffling(other); });
    }
    for (uint64_t number = 0; number < kMessages * factor; number++) {
      if (simulator.below(4) == 0) co_await shuffle(thread);
      co_await thread.call(channels.back(), Verb::Receive);
      simulator.require(thread.reply.value.bits == number, "the last message came out of turn");
    }
    for (Address channel : channels) {
      co_await thread.call(channel, Verb::Close);
      co_await thread.call(channel, Verb::Join);  // Which hangs if there was a message too many.
    }
  }

  Simulator& simulator;
  const uint32_t capacity;
  std::vector<uint64_t> expected;
  const uint64_t multiplier;
  const uint64_t factor = 1 + simulator.below(2) * 4;
  std::vector<Address> channels = {};
};

void checkPipelines(uint64_t schedules, const std::function<std::pair<unsigned, uint32_t>(Simulator&)>& shape) {
  std::map<Event, uint64_t> seen;
  checkSchedules(schedules, [&](uint64_t seed) {
    Simulator simulator(seed);
    auto [stages, capacity] = shape(simulator);
    Pipeline pipeline(simulator, stages, capacity);
    std::string failure = simulator.run();
    for (Event event : {Event::Move, Event::SwapOut, Event::Fault, Event::Stall, Event::Recall}) {
      seen[event] += simulator.count(event);
    }
    return failure;
  });
  for (auto [event, count] : seen) CHECK(count > 0);
}

TEST_CASE("a pipeline keeps order and count while its stages are moved and swapped") {
  checkPipelines(2000, [](Simulator& simulator) { return std::pair(1 + simulator.below(4), 1 + simulator.below(8)); });
}

TEST_CASE("so does one with more stages than slots, whose channels hold one message") {
  checkPipelines(500, [](Simulator& simulator) { return std::pair(simulator.nodes * simulator.config.slots + 2, 1U); });
}

// Threads race to send to reserved addresses. The handler refuses some faults, and some services fail.
struct OnDemand {
  static constexpr uint32_t kAddresses = 3;
  static constexpr unsigned kSenders = 3;

  explicit OnDemand(Simulator& simulator) : simulator(simulator) {
    simulator.onMessage = [this](Thread& thread) { return handle(thread); };
    simulator.onFault = [this](Thread& thread) { return create(thread); };
    simulator.start(simulator.anyNode(), [this](Thread& thread) { return main(thread); });
  }

  Routine create(Thread& thread) {
    const Task& fault = *thread.task;
    if (fault.kind != Task::Kind::UnboundFault || simulator.below(4) == 0) co_return;
    simulator.require(created.insert(fault.address).second, "an address was bound twice");
    thread.exchange().bind(fault, 1 + simulator.below(3));
    co_await thread.idle(simulator.below(4));
    co_await thread.call(fault.address, Verb::Serve, simulator.anyNode());
  }

  Routine handle(Thread& thread) {
    Address self = thread.task->address;
    simulator.require(!failed.contains(self), "a service ran after it had failed");
    balance[self]--;
    if (self == first && simulator.below(6) == 0) {
      failed.insert(self);
      thread.reply.status = Status::Closed;
    }
    co_return;
  }

  Routine send(Thread& thread) {
    for (int left = 8; left > 0; left--) {
      Address address = first + simulator.below(kAddresses);
      co_await thread.send(address, 0);
      if (thread.reply.status == Status::Done) balance[address]++;
      if (thread.reply.status == Status::Closed) simulator.require(failed.contains(address), "another service failed");
    }
    if (--sendersLeft != 0) co_return;
    for (Address address : std::set(created)) {
      co_await thread.call(address, Verb::Close);
      co_await thread.call(address, Verb::Join);
      simulator.require(balance[address] == 0 || failed.contains(address), "a message was lost or doubled");
      co_await thread.send(address, 0);
      simulator.require(thread.reply.status == Status::Closed, "a stale address took a message");
    }
    for (Address madeUp : {Address{7}, first + kAddresses, firstAddressOf(simulator.nodes)}) {
      co_await thread.send(madeUp, 0);
      simulator.require(thread.reply.status == Status::Unknown, "a made-up address took a message");
    }
  }

  Routine main(Thread& thread) {
    co_await thread.reserve(kAddresses);
    first = thread.reply.number;
    for (unsigned sender = 0; sender < kSenders; sender++) {
      simulator.start(simulator.anyNode(), [this](Thread& other) { return send(other); });
    }
  }

  Simulator& simulator;
  Address first = 0;
  unsigned sendersLeft = kSenders;
  std::set<Address> created;
  std::set<Address> failed;
  std::map<Address, int> balance;
};

TEST_CASE("an unbound address gets one service, and a service fails alone") {
  checkSchedules(5000, [](uint64_t seed) {
    Simulator simulator(seed);
    OnDemand program(simulator);
    return simulator.run();
  });
}

}  // namespace
}  // namespace ferry::dsm::channels::test
