// A cluster of Exchanges in one thread. A seed decides the settings, and at each step what happens next: a thread goes
// on, a batch leaves its node, or a connection delivers. Each connection keeps its order and has a speed of its own.
//
// It checks what holds for every program: no queue is over its capacity, no end is in two places, no node runs more
// handlers than it has slots, no service runs twice at once, every thread ends, and then nothing is left.
#pragma once

#include <random>
#include <set>
#include <string>

#include "dsm/channels/exchange.h"
#include "dsm/channels/wire.h"
#include "tests/unit/dsm/simulator/task.h"

namespace ferry::dsm::channels::test {

using Routine = sim::Task<>;  // Here, a Task is one run of a service.

class Simulator;

// A thread's calls, made as dsm/runtime/channel_calls.cpp makes them. Each leaves its outcome in `reply`.
class Thread {
 public:
  enum class Patience : uint8_t { Endless, None, RunsOut };

  Thread(Simulator& simulator, NodeId node, std::optional<Task> task)
      : simulator(simulator), node(node), task(std::move(task)) {}

  Routine open(uint32_t capacity);
  Routine reserve(uint32_t count);
  Routine call(Address address, Verb verb, uint64_t argument = 0, Patience patience = Patience::Endless);
  // A handler's goes into the outbox if it has to.
  Routine send(Address address, uint64_t number);
  // Leaves the index of a ready channel in `reply.number`.
  Routine peek(std::vector<Address> addresses);
  Routine idle(unsigned steps);

  Exchange& exchange();

  Simulator& simulator;
  const NodeId node;
  const std::optional<Task> task;
  Reply reply;

 private:
  struct Suspension : std::suspend_always {
    void await_suspend(std::coroutine_handle<> thread) const;
    Thread& owner;
  };

  Completion completion();
  Routine awaitAnswer();
  void pause();
  Routine resume();

  bool isAnswered_ = false;
  std::coroutine_handle<> suspended_;
};

class Simulator {
 public:
  using Code = std::function<Routine(Thread&)>;

  // `adjust` may overrule what the seed has chosen.
  explicit Simulator(uint64_t seed, const std::function<void(Config&)>& adjust = nullptr);

  void start(NodeId node, Code code);
  // Puts a frame on a connection that its sender knows nothing of.
  void forge(NodeId from, NodeId to, const Batch& batch);
  // Returns the first thing that went wrong; empty if nothing did.
  std::string run();
  void require(bool holds, std::string_view what);

  unsigned below(unsigned limit) { return random_() % limit; }
  NodeId anyNode() { return below(nodes); }
  // Later at each call.
  uint64_t now() { return ++clock_; }
  uint64_t count(Event event) const { return events_[static_cast<size_t>(event)]; }
  uint64_t frames() const { return frames_; }

  // The code of all services, and of the fault handler.
  Code onMessage;
  Code onFault;
  NodeId nodes;
  Config config;
  bool gathersStreams = true;

 private:
  friend class Thread;

  struct Node final : Host {
    Node(Simulator& simulator, NodeId id)
        : simulator(simulator), id(id), exchange(id, simulator.nodes, simulator.config, *this) {}
    void run(Task task) override;
    void note(Event event, Address /*address*/, NodeId /*peer*/) override {
      simulator.events_[static_cast<size_t>(event)]++;
    }

    Simulator& simulator;
    NodeId id;
    Exchange exchange;
    unsigned runningHandlers = 0;
  };

  struct Frame {
    Bytes bytes;
    Objects objects;
  };
  struct Connection {
    std::deque<Frame> frames;
    unsigned slowness = 1;
  };
  struct Started {
    Thread thread;
    Code code;
    std::optional<Routine> routine = {};
  };

  void start(NodeId node, std::optional<Task> task, Code code);
  Routine carryOut(Thread& thread);
  bool step();
  void checkEnds();
  void checkRest();

  std::mt19937_64 random_;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::vector<Connection> connections_;  // By sender, then receiver.
  std::list<Started> threads_;
  std::vector<std::coroutine_handle<>> runnable_;
  std::set<Address> runningServices_;
  std::array<uint64_t, 16> events_{};
  uint64_t frames_ = 0;
  uint64_t clock_ = 0;
  std::string failure_;
};

}  // namespace ferry::dsm::channels::test
