// Messages that are well formed, but that no sound peer would send, in the middle of a program. A node must refuse one,
// or else survive it: a lie that it cannot see through may spoil the program, but must trip no assertion and reach no
// end, service or node that is not there. Either of those ends this test.
#include <array>

#include "tests/unit/channels/schedules.h"

namespace ferry::dsm::channels::test {
namespace {

constexpr size_t kKinds = std::variant_size_v<Message>;

// Its numbers are small, so that they often name something that exists.
class Forger {
 public:
  explicit Forger(Simulator& simulator) : simulator_(simulator) {}

  Message message() {
    auto verb = static_cast<Verb>(below(static_cast<unsigned>(Verb::Describe) + 1));
    auto status = static_cast<Status>(below(static_cast<unsigned>(Status::Moved) + 1));
    auto service =
        flag() ? std::optional(MovingService{{}, {{address(), {}}}, flag() ? address() : 0, flag()}) : std::nullopt;
    auto all = std::to_array<Message>(
        {Request{address(), verb, {}, node(), flag(), ticket()}, Reply{ticket(), status, flag() ? address() : below(4)},
         Hurry{address(), ticket(), flag()}, Grant{address(), below(4)}, Data{address(), {}}, Recall{address()},
         Return{address(), below(3)}, Ping{}, Pong{},
         Arrival{address(), below(4), below(3), flag(), flag(), flag(), std::vector<Value>(below(3)), service},
         Allocate{ticket(), 0, below(3)}, Bind{address(), below(4)}, Unbind{address()},
         Lookup{ticket(), address(), below(3), flag()}, Translation{ticket(), status, {node(), below(4)}}});
    static_assert(all.size() == kKinds);
    return all[below(kKinds)];
  }

 private:
  unsigned below(unsigned limit) { return simulator_.below(limit); }
  bool flag() { return below(2) == 0; }
  NodeId node() { return below(8) != 0 ? simulator_.anyNode() : below(1000); }
  Address address() { return firstAddressOf(node()) + below(4); }
  Ticket ticket() { return below(12); }

  Simulator& simulator_;
};

// A service passes messages on, and is moved and swapped meanwhile. Nothing depends on the answers being right.
Routine relay(Thread& thread) {
  Simulator& simulator = thread.simulator;
  co_await thread.open(2);
  Address input = thread.reply.number;
  co_await thread.open(2);
  Address output = thread.reply.number;
  simulator.onMessage = [output](Thread& handler) { return handler.send(output, 0); };
  co_await thread.call(input, Verb::Serve, simulator.anyNode());
  simulator.start(simulator.anyNode(), [input](Thread& sender) -> Routine {
    for (int left = 6; left > 0; left--) co_await sender.send(input, 0);
  });
  for (int left = 6; left > 0; left--) {
    co_await thread.call(input, simulator.below(2) == 0 ? Verb::Move : Verb::SwapOut, simulator.anyNode());
    co_await thread.call(output, Verb::Receive);
  }
  for (Address channel : {input, output}) co_await thread.call(channel, Verb::Close);
}

TEST_CASE("a meaningless message is refused or survived") {
  std::array<size_t, kKinds> refusals{};
  checkSchedules(20000, [&](uint64_t seed) {
    INFO("FERRY_SEED=", seed);
    Simulator simulator(seed);
    if (simulator.nodes == 1) return std::string();
    Message forged = Forger(simulator).message();
    simulator.onMessage = [](Thread& handler) { return handler.idle(1); };
    simulator.start(simulator.anyNode(), relay);
    simulator.start(simulator.anyNode(), [&](Thread& thread) -> Routine {
      co_await thread.idle(simulator.below(100));
      simulator.forge(thread.node, (thread.node + 1 + simulator.below(simulator.nodes - 1)) % simulator.nodes,
                      {forged});
    });
    try {
      simulator.run();
    } catch (const MalformedFrame&) {
      refusals[forged.index()]++;
    }
    return std::string();
  });
  for (const Message& kind :
       std::to_array<Message>({Request{}, Reply{}, Grant{}, Data{}, Return{}, Arrival{}, Translation{}})) {
    CHECK_MESSAGE(refusals[kind.index()] > 0, "kind ", kind.index());
  }
  CHECK(refusals[Message(Ping{}).index()] == 0);
}

}  // namespace
}  // namespace ferry::dsm::channels::test
