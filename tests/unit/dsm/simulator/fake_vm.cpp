#include "tests/unit/dsm/simulator/fake_vm.h"

#include <cstring>

#include "tests/unit/dsm/simulator/simulator.h"

namespace ferry::dsm::sim {
namespace {

// What lies where there is no data, so that reading it is noticed.
constexpr Cell kNothing{0, UINT32_MAX};

template <typename T>
T valueAt(const Bytes& bytes, size_t offset) {
  T value;
  std::memcpy(&value, &bytes.at(offset), sizeof value);
  return value;
}

}  // namespace

FakeVm::FakeVm(Simulator& simulator, NodeId id) : simulator(simulator), id(id), node(id, simulator.config, *this) {}

void FakeVm::afterEvent() {
  for (UnitId unit : changed_) simulator.checkInvariants(unit);
  changed_.clear();
  simulator.mostNotices = std::max(simulator.mostNotices, node.noticeCount());
}

void FakeVm::send(NodeId to, std::span<const Message> messages) { simulator.send(id, to, messages); }

void FakeVm::receive(NodeId from, std::vector<Message> frame) {
  for (Message& message : frame) std::erase_if(message.copies, [&](const Copy& copy) { return !import(copy); });
  event([&](Node&) { node.receive(from, frame); });
}

void FakeVm::deliver(NodeId /*from*/, const Bytes& payload) { delivered.push_back(payload); }

// --- The heap ---

void FakeVm::create(Ref object) {
  const ObjectInfo& info = simulator.object(object);
  GuardBits guard{Permission::Write, hasVolatileField(info.id)};
  heap[object] = {std::vector<Cell>(info.shape.cells), std::vector(info.units(), guard), {TokenState::Here, 0, 0, {}}};
}

void FakeVm::import(Ref object) {
  if (object == 0 || heap.contains(object)) return;
  const ObjectInfo& info = simulator.object(object);
  simulator.expect(simulator.vm(info.id.exporter()).heap.contains(object), "a freed object is still referred to");
  heap[object] = {std::vector(info.shape.cells, kNothing), std::vector<GuardBits>(info.units()), {}};
}

bool FakeVm::importIfRoom(Ref object) {
  if (object != 0 && !heap.contains(object) && simulator.drawShortage()) {
    absent_.insert(object);
    return false;
  }
  import(object);
  return true;
}

// False if the copy is to be dropped.
bool FakeVm::import(const Copy& copy) {
  require(simulator.exists(copy.unit));
  Ref object = simulator.objectOf(copy.unit);
  if (!importIfRoom(object)) return false;
  require(copy.contents.size() == bytesOf(copy.unit));
  if (!simulator.object(object).shape.holdsReferences) return true;
  for (size_t at = 0; at < copy.contents.size(); at += sizeof(Cell))
    importIfRoom(valueAt<Cell>(copy.contents, at).value);
  return true;
}

void FakeVm::claim(Ref object) {
  if (absent_.contains(object)) import(object);
}

bool FakeVm::holds(UnitId unit) {
  if (!simulator.exists(unit)) return false;
  Ref object = simulator.objectOf(unit);
  return heap.contains(object) || simulator.object(object).isGlobal;
}

Replica& FakeVm::replica(Ref object) {
  if (auto found = heap.find(object); found != heap.end()) return found->second;
  simulator.expect(simulator.object(object).isGlobal, "a freed replica is still in use");
  import(object);
  return heap.at(object);
}

GuardBits& FakeVm::guardOf(UnitId unit) {
  Ref object = simulator.objectOf(unit);
  return replica(object).guards[simulator.object(object).chunkOf(unit)];
}

std::span<Cell> FakeVm::cellsOf(UnitId unit) {
  Ref object = simulator.objectOf(unit);
  const ObjectInfo& info = simulator.object(object);
  std::span rest = std::span(replica(object).cells).subspan(info.chunkOf(unit) * info.cellsPerUnit);
  return rest.first(std::min<size_t>(rest.size(), info.cellsPerUnit));
}

bool FakeVm::isOpen(Ref object, UnitId unit, Access access) {
  const GuardBits& guard = replica(object).guards[simulator.object(object).chunkOf(unit)];
  return guard.permission >= (access.writes ? Permission::Write : Permission::Read) &&
         (guard.strong || !access.synchronizes);
}

Bytes FakeVm::referenceTo(Ref object) {
  Bytes bytes(sizeof object);
  std::memcpy(bytes.data(), &object, sizeof object);
  return bytes;
}

void FakeVm::setGuard(UnitId unit, Permission permission, bool strong) {
  GuardBits& guard = guardOf(unit);
  guard.permission = permission;
  guard.strong = strong;
  changed_.push_back(unit);
}

Bytes FakeVm::snapshot(UnitId unit) {
  Bytes contents(bytesOf(unit));
  std::memcpy(contents.data(), cellsOf(unit).data(), contents.size());
  return contents;
}

void FakeVm::install(UnitId unit, const Bytes& contents) {
  std::memcpy(cellsOf(unit).data(), contents.data(), bytesOf(unit));
}

bool FakeVm::hasVolatileField(UnitId unit) {
  return simulator.object(simulator.objectOf(unit)).shape.isVolatile && simulator.follows(Rule::R5);
}

UnitShape FakeVm::shapeOf(UnitId unit) {
  const ObjectInfo& info = simulator.object(simulator.objectOf(unit));
  return {info.shape.isPrimitiveArray() ? sizeof(Cell) : 0, info.units() - info.chunkOf(unit) - 1};
}

size_t FakeVm::bytesOf(UnitId unit) { return cellsOf(unit).size_bytes(); }

std::vector<UnitId> FakeVm::successorsOf(UnitId unit) {
  const ObjectInfo& info = simulator.object(simulator.objectOf(unit));
  std::vector<UnitId> units;
  if (info.chunkOf(unit) + 1 < info.units()) units.push_back(unit.chunk(1));
  for (Cell cell : cellsOf(unit)) {
    if (info.shape.holdsReferences && cell.value != 0) units.push_back(simulator.object(cell.value).id);
  }
  return units;
}

// --- Monitors ---

Monitor& FakeVm::monitorOf(UnitId object) {
  changed_.push_back(object);
  return replica(simulator.objectOf(object)).monitor;
}

bool FakeVm::tryRecallToken(UnitId object) {
  require(simulator.object(simulator.objectOf(object)).id == object);
  Monitor& monitor = monitorOf(object);
  monitor.token = monitor.holder == 0 ? TokenState::Away : TokenState::Wanted;
  return monitor.holder == 0;
}

std::vector<Waiter> FakeVm::surrenderToken(UnitId object) {
  Monitor& monitor = monitorOf(object);
  monitor.token = TokenState::Away;
  return std::exchange(monitor.waitSet, {});
}

void FakeVm::acceptToken(UnitId object, const std::vector<Waiter>& waitSet) {
  for (Waiter waiter : waitSet) require(isThread(waiter.thread));
  Monitor& monitor = monitorOf(object);
  monitor.token = TokenState::Here;
  monitor.waitSet = waitSet;
}

// --- Threads ---

void FakeVm::spawn(Ref object, Code code, const VectorClock& clock) {
  ThreadId next = simulator.threads.size() + 1;
  threads_.push_back(&simulator.threads.emplace_back(*this, next, object, std::move(code), clock));
}

void FakeVm::threadEnded(Thread& thread) {
  std::erase(threads_, &thread);
  simulator.threadsAlive--;
}

void FakeVm::resume(ThreadId thread) {
  simulator.threads[thread - 1].wasResumed_ = true;
  simulator.threads[thread - 1].wake();
}

bool FakeVm::isThread(ThreadId thread) const { return thread != 0 && thread <= simulator.threads.size(); }

void FakeVm::wakeWaiter(ThreadId thread) {
  require(isThread(thread));
  simulator.threads[thread - 1].wasWoken_ = true;
  simulator.threads[thread - 1].wake();
}

void FakeVm::wakeAll() {
  for (Thread* thread : threads_) thread->wake();
}

void FakeVm::signalThread(const SignalForward& signal) {
  if (signal.signal == Signal::Start) {
    require(signal.reference.size() == sizeof(Ref));
    auto object = valueAt<Ref>(signal.reference, 0);
    import(object);
    return spawn(object, simulator.object(object).code, simulator.object(object).startClock);
  }
  if (!simulator.exists(signal.thread)) return;
  auto found = std::ranges::find(threads_, simulator.objectOf(signal.thread), &Thread::object_);
  if (found == threads_.end()) return;
  (signal.signal == Signal::Unpark ? (*found)->hasPermit_ : (*found)->isInterrupted_) = true;
  (*found)->wake();
}

void FakeVm::startHandshake() {
  for (Thread* thread : threads_) thread->owesPoll_ = !thread->isBlocked_ && simulator.follows(Rule::R3);
  owesHandshake_ = true;
  noteThreadPolled();
}

void FakeVm::stopThreads() {
  isStopped = owesStop_ = true;
  noteThreadPolled();
}

void FakeVm::resumeThreads() {
  isStopped = false;
  globalCollections++;
  for (Ref object : std::exchange(due_, {})) {
    import(object);
    simulator.object(object).finalizations++;
    simulator.spawn(id, simulator.object(object).finalizer);
    threads_.back()->references_.push_back(object);
  }
  wakeAll();
}

void FakeVm::noteThreadPolled() {
  if (owesHandshake_ && std::ranges::none_of(threads_, &Thread::owesPoll_)) {
    owesHandshake_ = false;
    simulator.after(simulator.drawPace(), [this] { event([](Node& self) { self.handshakeDone(); }); });
  }
  if (owesStop_ && std::ranges::all_of(threads_, &Thread::isBlocked_)) {
    owesStop_ = false;
    simulator.after(simulator.drawPace(), [this] { event([](Node& self) { self.threadsStopped(); }); });
  }
}

// --- Collections ---

std::vector<Ref> FakeVm::threadRoots() const {
  std::vector<Ref> roots;
  for (const Thread* thread : threads_) {
    roots.insert(roots.end(), {thread->object_, thread->operand_});
    roots.insert(roots.end(), thread->references_.begin(), thread->references_.end());
  }
  for (const auto& [object, replica] : heap) {
    if (replica.monitor.holder != 0) roots.push_back(object);
  }
  return roots;
}

std::vector<UnitId> FakeVm::trace(std::vector<Ref> frontier) {
  std::vector<UnitId> reached;
  while (!frontier.empty()) {
    Ref object = frontier.back();
    frontier.pop_back();
    if (object == 0 || !traced_.insert(object).second) continue;
    const ObjectInfo& info = simulator.object(object);
    if (!heap.contains(object)) {
      reached.push_back(info.id);
      continue;
    }
    for (size_t chunk = 0; chunk < info.units(); chunk++) {
      UnitId unit = reached.emplace_back(info.id.chunk(chunk));
      if (isStopped && info.shape.holdsReferences && simulator.drawShortage()) node.discardCopy(unit);
      if (!node.hasContents(unit)) std::ranges::fill(cellsOf(unit), kNothing);
      if (!info.shape.holdsReferences) continue;
      for (Cell cell : cellsOf(unit)) frontier.push_back(cell.value);
    }
  }
  return reached;
}

std::vector<UnitId> FakeVm::traceRoots() {
  std::vector<Ref> roots = threadRoots();
  for (const auto& [object, replica] : heap) {
    const ObjectInfo& info = simulator.object(object);
    if (info.isGlobal && info.id.exporter() == id) roots.push_back(object);
  }
  for (Ref object : finalizable_) weaklyHeld_.push_back(simulator.object(object).id);
  if (node.clearsSoftReferences()) softClearings++;
  return trace(std::move(roots));
}

void FakeVm::judge() {
  for (Ref object : finalizable_) {
    if (!traced_.contains(object)) due_.push_back(object);
  }
  for (Ref object : due_) finalizable_.erase(object);
}

std::vector<UnitId> FakeVm::traceFrom(std::span<const UnitId> units) {
  std::vector<Ref> roots;
  for (UnitId unit : units) {
    if (simulator.exists(unit)) roots.push_back(simulator.objectOf(unit));
  }
  return trace(std::move(roots));
}

void FakeVm::sweep() {
  std::erase_if(heap, [&](const auto& entry) { return !traced_.contains(entry.first); });
  traced_.clear();
}

// It is skipped unless every thread is where it could poll.
void FakeVm::collectLocally() {
  auto couldPoll = [](const Thread* thread) { return thread->trusted_.empty(); };
  if (isStopped || !std::ranges::all_of(threads_, couldPoll)) return;
  std::vector<Ref> roots = threadRoots();
  for (const auto& [object, replica] : heap) {
    for (size_t chunk = 0; chunk < replica.guards.size(); chunk++) {
      if (node.mustKeep(simulator.object(object).id.chunk(chunk))) roots.push_back(object);
    }
  }
  trace(std::move(roots));
  sweep();
  node.forget([&](UnitId unit) { return simulator.exists(unit) && !heap.contains(simulator.objectOf(unit)); });
}

}  // namespace ferry::dsm::sim
