#include "tests/unit/channels/simulator.h"

namespace ferry::dsm::channels::test {
namespace {

constexpr uint64_t kMostSteps = 5'000'000;
constexpr size_t kLongestOutbox = 3;

}  // namespace

// --- Threads. ---

Exchange& Thread::exchange() { return simulator.nodes_[node]->exchange; }

void Thread::Suspension::await_suspend(std::coroutine_handle<> thread) const { owner.suspended_ = thread; }

Completion Thread::completion() {
  isAnswered_ = false;
  return [this](Reply& answer) {
    if (std::exchange(isAnswered_, true)) return;
    reply = std::move(answer);
    if (suspended_) simulator.runnable_.push_back(std::exchange(suspended_, nullptr));
  };
}

Routine Thread::awaitAnswer() {
  Suspension suspension{{}, *this};
  if (!isAnswered_) co_await suspension;
}

Routine Thread::idle(unsigned steps) {
  struct Yield : std::suspend_always {
    void await_suspend(std::coroutine_handle<> thread) const { runnable.push_back(thread); }
    std::vector<std::coroutine_handle<>>& runnable;
  } yield{{}, simulator.runnable_};
  for (; steps > 0; steps--) co_await yield;
}

void Thread::pause() {
  if (!task) return;
  if (task->isOfService()) simulator.nodes_[node]->runningHandlers--;
  exchange().pause(*task);
}

Routine Thread::resume() {
  if (!task) co_return;
  Reply kept = reply;
  exchange().resume(*task, completion());
  co_await awaitAnswer();
  reply = kept;
  if (task->isOfService()) simulator.nodes_[node]->runningHandlers++;
}

Routine Thread::open(uint32_t capacity) {
  exchange().open(0, capacity, completion());
  co_await awaitAnswer();
}

Routine Thread::reserve(uint32_t count) {
  exchange().reserve(0, count, completion());
  co_await awaitAnswer();
}

Routine Thread::call(Address address, Verb verb, uint64_t argument, Patience patience) {
  // Half of the values have an object, which must stay with them.
  Value value{.bits = argument, .object = argument % 2 != 0 ? std::make_shared<uint64_t>(argument) : nullptr};
  reply = {};
  if (verb == Verb::Send && exchange().trySend(address, value)) co_return;
  if (verb == Verb::Receive && exchange().tryReceive(address, reply.value)) co_return;
  Ticket ticket = exchange().request({address, verb, value, argument, patience == Patience::None}, completion());
  if (isAnswered_) co_return;
  bool mayBeLong = patience != Patience::None && (verb == Verb::Send || verb == Verb::Receive || verb == Verb::Join);
  bool pauses = task && (mayBeLong || !task->isOfService());
  if (pauses) pause();
  if (patience == Patience::RunsOut) {
    co_await idle(simulator.below(8));
    exchange().hurry(ticket);
  }
  co_await awaitAnswer();
  const Value& got = reply.value;
  simulator.require(got.object ? *static_cast<uint64_t*>(got.object.get()) == got.bits : got.bits % 2 == 0,
                    "a value has lost its object");
  if (pauses) co_await resume();
}

Routine Thread::send(Address address, uint64_t number) {
  if (!task || !task->isOfService()) {
    co_await call(address, Verb::Send, number);
    co_return;
  }
  if (exchange().backlog(*task) == 0) {
    co_await call(address, Verb::Send, number, Patience::None);
    if (reply.status != Status::NotNow) co_return;
  }
  Value value{.bits = number, .object = number % 2 != 0 ? std::make_shared<uint64_t>(number) : nullptr};
  exchange().putOff(*task, {address, value});
  reply.status = Status::Done;
  if (exchange().backlog(*task) < kLongestOutbox) co_return;
  pause();
  co_await resume();
}

Routine Thread::peek(std::vector<Address> addresses) {
  Completion first = completion();
  std::vector<Ticket> tickets;
  tickets.reserve(addresses.size());
  for (size_t index = 0; index < addresses.size(); index++) {
    tickets.push_back(exchange().request({addresses[index], Verb::Peek}, [first, index](Reply& answer) {
      answer.number = index;
      first(answer);
    }));
  }
  co_await awaitAnswer();
  for (Ticket ticket : tickets) exchange().withdraw(ticket);
}

// --- The cluster. ---

Simulator::Simulator(uint64_t seed, const std::function<void(Config&)>& adjust) : random_(seed) {
  nodes = 1 + below(5);
  config = {.scheme = static_cast<Scheme>(below(3)),
            .caches = below(4) != 0,
            .slots = 1 + below(3),
            .cachedRoutes = 1 + below(16),
            .messagesPerFrame = 1 + below(4),
            .creditsPerLease = 1 + below(6),
            .sendsBeforeLease = 1 + below(2),
            .sendsAfterConflict = 1 + below(3),
            .receivesBeforeMove = 1 + below(4),
            .longestMovingQueue = 1 + below(12),
            .messagesPerTurn = 1 + below(4)};
  if (adjust) adjust(config);
  for (NodeId id = 0; id < nodes; id++) nodes_.push_back(std::make_unique<Node>(*this, id));
  connections_.resize(nodes * nodes);
  for (Connection& connection : connections_) connection.slowness = 1U << below(6);
}

void Simulator::start(NodeId node, Code code) { start(node, std::nullopt, std::move(code)); }

void Simulator::start(NodeId node, std::optional<Task> task, Code code) {
  Started& started = threads_.emplace_back(Thread(*this, node, std::move(task)), std::move(code));
  runnable_.push_back(started.routine.emplace(started.code(started.thread)).handle());
}

void Simulator::forge(NodeId from, NodeId to, const Batch& batch) {
  Frame& frame = connections_[from * nodes + to].frames.emplace_back();
  encode(batch, frame.bytes, frame.objects);
}

void Simulator::Node::run(Task task) {
  if (task.isOfService()) {
    runningHandlers++;
    simulator.require(simulator.runningServices_.insert(task.address).second, "a service runs twice at once");
  }
  simulator.start(id, std::move(task), [this](Thread& thread) { return simulator.carryOut(thread); });
}

// A handler fails by leaving a reply that is not Done.
Routine Simulator::carryOut(Thread& thread) {
  const Task& task = *thread.task;
  if (task.kind == Task::Kind::Message) co_await onMessage(thread);
  if (!task.isOfService() && task.kind != Task::Kind::Lookups && onFault) co_await onFault(thread);
  co_await thread.idle(below(3));
  if (task.isOfService()) {
    nodes_[thread.node]->runningHandlers--;
    runningServices_.erase(task.address);
  }
  thread.exchange().finish(task, task.kind == Task::Kind::Refusal || thread.reply.status != Status::Done);
}

bool Simulator::step() {
  std::vector<size_t> busy;
  std::vector<NodeId> writers;
  for (size_t index = 0; index < connections_.size(); index++) {
    if (!connections_[index].frames.empty()) busy.push_back(index);
  }
  for (NodeId id = 0; id < nodes; id++) {
    if (!nodes_[id]->exchange.addressees().empty()) writers.push_back(id);
  }
  size_t choices = runnable_.size() + writers.size() + busy.size();
  if (choices == 0) return false;

  size_t choice = below(choices);
  if (choice < runnable_.size()) {
    std::swap(runnable_[choice], runnable_.back());
    std::coroutine_handle<> thread = runnable_.back();
    runnable_.pop_back();
    thread.resume();
    threads_.remove_if([](const Started& started) { return started.routine->handle().done(); });
  } else if ((choice -= runnable_.size()) < writers.size()) {
    Exchange& exchange = nodes_[writers[choice]]->exchange;
    NodeId to = exchange.addressees()[below(exchange.addressees().size())];
    Frame& frame = connections_[writers[choice] * nodes + to].frames.emplace_back();
    Batch batch;
    exchange.takeBatch(
        to, gathersStreams && std::holds_alternative<Data>(exchange.peekBatch(to).back()) && below(2) == 0, batch);
    encode(batch, frame.bytes, frame.objects);
    frames_++;
  } else if (size_t index = busy[choice - writers.size()]; choices == 1 || below(connections_[index].slowness) == 0) {
    Frame frame = std::move(connections_[index].frames.front());
    connections_[index].frames.pop_front();
    Batch batch;
    FERRY_ASSERT(decode(frame.bytes, std::move(frame.objects), batch));
    nodes_[index % nodes]->exchange.receive(index / nodes, batch);
  }
  return true;
}

std::string Simulator::run() {
  for (uint64_t steps = 0; failure_.empty() && step(); steps++) {
    require(steps < kMostSteps, "it does not end");
    checkEnds();
  }
  checkRest();
  return failure_;
}

void Simulator::checkEnds() {
  for (const auto& node : nodes_) {
    require(node->runningHandlers <= config.slots, "a node runs more handlers than it has slots");
    require(node->exchange.cachedRoutes() <= (config.caches ? config.cachedRoutes : 0), "a cache is too large");
    for (const auto& [address, end] : node->exchange.ends()) {
      require(end.queue.size() + end.lease.credits <= end.capacity, "a channel is over its capacity");
      for (NodeId other = 0; other < node->id; other++) {
        require(!nodes_[other]->exchange.ends().contains(address), "an end is in two places");
      }
    }
  }
}

void Simulator::checkRest() {
  require(threads_.empty(), "a thread waits for ever");
  for (const auto& node : nodes_) {
    require(node->exchange.isIdle(), "a node is left with work");
    require(node->exchange.ends().empty(), "an end is left");
    require(node->exchange.tableEntries() == 0, "a table is not empty");
  }
}

void Simulator::require(bool holds, std::string_view what) {
  if (!holds && failure_.empty()) failure_ = what;
}

}  // namespace ferry::dsm::channels::test
