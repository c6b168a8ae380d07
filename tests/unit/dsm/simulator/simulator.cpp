#include "tests/unit/dsm/simulator/simulator.h"

#include "dsm/protocol/wire.h"

namespace ferry::dsm::sim {
namespace {

constexpr unsigned kMostMembers = 200;

Config configOf(const Settings& settings) {
  Config config = settings.config;
  config.followsR4 = settings.without != Rule::R4;
  config.followsR7 = settings.without != Rule::R7;
  config.followsR10 = settings.without != Rule::R10;
  config.followsR11 = settings.without != Rule::R11;
  return config;
}

}  // namespace

Simulator::Simulator(const Settings& settings)
    : settings(settings),
      config(configOf(settings)),
      random_(settings.seed),
      accessesPerPoll_(settings.isCalm ? 2 : 2U << below(4)),
      nextSerials_(config.nodes) {
  for (NodeId node = 0; node < config.nodes; node++) vms_.emplace_back(*this, node);
  traffic.sentBy.resize(config.nodes);
  traffic.handledBy.resize(config.nodes);
}

Ref Simulator::allocate(NodeId exporter, Shape shape) {
  ObjectInfo& info = objects_.emplace_back();
  Ref object = objects_.size();
  info.shape = shape;
  bool mayJoinGroup = config.movesInBulk() && !shape.isVolatile && shape.cells <= 4 * settings.cellsPerChunk;
  if (mayJoinGroup && settings.groupingOdds != 0 && below(settings.groupingOdds) == 0) {
    UnitId& last = lastMembers_[{exporter, shape.holdsReferences}];
    if (!last.isGrouped() || last.memberIndex() == kMostMembers) last = UnitId::ofGroup(exporter, groups_++);
    info.id = last = last.member(1);
    info.cellsPerUnit = shape.cells;
  } else {
    info.id = UnitId::of(exporter, nextSerials_[exporter]);
    info.cellsPerUnit = config.chunksArrays && !shape.isVolatile ? settings.cellsPerChunk : shape.cells;
    nextSerials_[exporter] += info.units();
  }
  info.histories.resize(shape.cells, History(config.adapts() && isMergeable(shape)));
  for (size_t chunk = 0; chunk < info.units(); chunk++) objectsByPiece_[info.id.chunk(chunk)] = object;
  vm(exporter).create(object);
  return object;
}

std::vector<UnitId> Simulator::piecesOf(UnitId unit) const {
  if (!unit.isGroup()) return {unit};
  std::vector<UnitId> members;
  for (unsigned index = 1; objectsByPiece_.contains(unit.member(index)); index++) members.push_back(unit.member(index));
  return members;
}

void Simulator::closeGroup(UnitId group) {
  std::erase_if(lastMembers_, [&](const auto& entry) { return entry.second.dataUnit() == group; });
}

Ref Simulator::global(Shape shape, NodeId exporter) {
  Ref made = allocate(exporter, shape);
  object(made).isGlobal = true;
  return made;
}

void Simulator::spawn(NodeId node, Code code) {
  threadsAlive++;
  vm(node).spawn(0, std::move(code), {});
}

bool Simulator::expect(bool condition, const char* complaint) {
  if (!condition && failure_.empty()) failure_ = complaint;
  return condition;
}

// --- Time ---

bool Simulator::isLater(const Event& one, const Event& other) {
  return std::tie(one.time, one.order) > std::tie(other.time, other.order);
}

void Simulator::after(Time delay, std::function<void()> action) {
  events_.push_back({now_ + delay, eventsMade_++, std::move(action)});
  std::ranges::push_heap(events_, isLater);
}

// Now and then it is far longer, as when a thread loses its core or a packet is sent again.
Time Simulator::vary(Time typical) {
  if (settings.isCalm) return typical;
  return 1 + below(2 * typical) + (below(16) == 0 ? below(8 * kLatency) : 0);
}

Time Simulator::drawPace() { return settings.isCalm ? 1 : Time{1} << below(6); }

void Simulator::repeat(Time interval, void (*action)(FakeVm&)) {
  after(vary(interval), [this, interval, action] {
    if (threadsAlive == 0) return;
    action(vm(anyNode()));
    repeat(interval, action);
  });
}

void Simulator::run() {
  if (!settings.isCalm && threadsAlive > 0) {
    repeat(4 * kLatency << below(5), [](FakeVm& vm) { vm.node.heartbeat(); });
    if (below(2) == 0) repeat(kLatency << below(3), [](FakeVm& vm) { vm.collectLocally(); });
    for (uint64_t left = below(4) == 0 ? 2 : 0; left > 0; left--) {
      after(below(64 * kLatency), [this] {
        if (FakeVm& asker = vm(anyNode()); !asker.isStopped) asker.event([](Node& node) { node.collect(); });
      });
    }
  }
  while (!events_.empty() && failure_.empty() && expect(eventsMade_ < settings.maxEvents, "no progress: no end")) {
    std::ranges::pop_heap(events_, isLater);
    Event next = std::move(events_.back());
    events_.pop_back();
    now_ = next.time;
    next.action();
  }
  expect(threadsAlive == 0, "no progress: a thread waits for ever");
}

// --- The network ---

void Simulator::send(NodeId from, NodeId to, std::span<const Message> frame) {
  Bytes bytes;
  for (const Message& message : frame) {
    if (onSend) onSend(from, to, message);
    encode(message, bytes);
  }
  traffic.messages++;
  traffic.bytes += bytes.size();
  traffic.sentBy[from]++;
  traffic.handledBy[from]++;
  traffic.handledBy[to]++;

  Connection& connection = connections_[from * kMaxNodes + to];
  if (connection.latency == 0) connection.latency = settings.isCalm ? kLatency : kLatency / 16 << below(8);
  connection.lastArrival = std::max(connection.lastArrival, now_ + vary(connection.latency));
  after(connection.lastArrival - now_, [this, from, to, bytes = std::move(bytes)] {
    std::optional<std::vector<Message>> arrived = decode(bytes, config.nodes);
    if (expect(arrived.has_value(), "a message does not decode")) vm(to).receive(from, *arrived);
  });
}

// --- Invariants ---

void Simulator::checkInvariants(UnitId piece, bool isAtRest) {
  Ref ref = objectOf(piece);
  UnitId unit = piece.dataUnit();
  unsigned owners = 0;
  unsigned tokens = 0;
  unsigned writers = 0;
  unsigned strongReaders = 0;
  Version newest = 0;
  std::optional<Version> owned;
  for (FakeVm& vm : vms_) {
    if (!vm.heap.contains(ref)) continue;
    const Record* record = vm.node.recordOf(unit);
    Version version = record != nullptr ? record->version : 0;
    bool owns = record != nullptr ? record->isOwned() || vm.node.isMergerOf(unit) : unit.exporter() == vm.id;
    GuardBits& guard = vm.guardOf(piece);
    if (guard.permission != Permission::None) {
      expect(version >= std::exchange(guard.version, version) || !follows(Rule::R7), "a version went back");
    }
    expect(owns || guard.permission != Permission::Write || (record != nullptr && record->state == State::Draft),
           "a node may write what it does not own");
    owners += owns;
    tokens += vm.replica(ref).monitor.token != TokenState::Away;
    writers += guard.permission == Permission::Write;
    strongReaders += guard.permission == Permission::Read && guard.strong;
    newest = std::max(newest, version);
    if (owns) owned = version;
  }
  // There may be none while a message carries it.
  expect(isAtRest ? owners == 1 : owners <= 1, "a unit does not have one owner");
  expect(isAtRest ? tokens == 1 : tokens <= 1, "a monitor does not have one token");
  expect(writers == 0 || strongReaders == 0, "a strong copy is valid beside a writer");
  expect(owned.value_or(newest) == newest, "a copy is newer than the owner's");
}

void Simulator::finish() {
  // Once drafts are announced, one round spreads the notices, one the clocks that confirm them, and one drops them.
  for (unsigned round = 0; round < config.heartbeatsPerRelease + 3 && failure_.empty(); round++) {
    for (FakeVm& vm : vms_) vm.node.heartbeat();
    run();
  }
  if (!failure_.empty()) return;
  for (FakeVm& vm : vms_) {
    expect(vm.node.isIdle(), "a node is not idle at the end");
    expect(vm.node.noticeCount() == 0, "a notice is left at the end");
    for (const auto& [ref, replica] : vm.heap) {
      const ObjectInfo& info = object(ref);
      for (uint32_t index = 0; index < info.shape.cells; index++) {
        if (index % info.cellsPerUnit == 0) checkInvariants(info.pieceOf(index), true);
        if (!vm.isOpen(ref, info.pieceOf(index), {})) continue;
        expect(info.histories[index].isNewest(replica.cells[index]), "a stale copy is valid at the end");
      }
    }
  }
}

}  // namespace ferry::dsm::sim
