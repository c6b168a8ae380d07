#include "dsm/protocol/collection.h"

namespace ferry::dsm {
namespace {

constexpr size_t kMarksPerMessage = 16 * kKiB;

Phase phaseAfter(Phase phase) {
  return phase == Phase::Resume ? Phase::Drain : static_cast<Phase>(static_cast<uint8_t>(phase) + 1);
}

}  // namespace

// A running thread's request comes before its node's first reply, so the second wave of Drain tells all nodes of it.
void Collection::on(const CollectRequest& request) {
  require(context_.self == kMaster);
  if (wave_.phase == Phase::Resume) {
    isAskedToClearSoft_ = request.clearsSoftReferences;
    startWave(Phase::Drain, std::nullopt);
  } else if (wave_.phase == Phase::Drain && !wave_.receivedBefore) {
    isAskedToClearSoft_ |= request.clearsSoftReferences;
  }
}

void Collection::startWave(Phase phase, std::optional<uint64_t> receivedBefore) {
  wave_ = {.phase = phase, .receivedBefore = receivedBefore};
  for (NodeId node = 0; node < context_.config.nodes; node++) {
    if (phase != Phase::Resume) wave_.awaited.push_back(node);
    context_.send(node, Probe{phase, isAskedToClearSoft_});
  }
}

void Collection::on(NodeId from, const ProbeReply& reply) {
  size_t answers = std::erase(wave_.awaited, from);
  require(answers == 1);
  wave_.sent += reply.sent;
  wave_.received += reply.received;
  if (!wave_.awaited.empty()) return;
  // If all that was sent by this wave had arrived by the one before, then between the two nothing was in flight.
  bool sendsWork = wave_.phase != Phase::Judge && wave_.phase != Phase::Sweep;
  if (sendsWork && wave_.receivedBefore != wave_.sent) return startWave(wave_.phase, wave_.received);
  startWave(phaseAfter(wave_.phase), std::nullopt);
}

void Collection::on(NodeId from, const Probe& probe) {
  require(from == kMaster && !owesReply_ && (probe.phase == phase_ || probe.phase == phaseAfter(phase_)));
  if (probe.phase == Phase::Drain) clearsSoftReferences_ = probe.clearsSoftReferences;
  if (probe.phase != phase_) enter(probe.phase);
  owesReply_ = isRunning();
}

void Collection::answerProbeIfQuiet() {
  if (!owesReply_ || isStopping_ || replicas_.awaitsHandshake()) return;
  owesReply_ = false;
  context_.send(kMaster, ProbeReply{context_.workSent, context_.workReceived});
}

void Collection::enter(Phase phase) {
  phase_ = phase;
  switch (phase) {
    case Phase::Drain: isStopping_ = true; return context_.host.stopThreads();
    // A stopped thread can hold up a queue, and then the owner is not yet the node that the directory names.
    case Phase::Mark: watchDrafts(); return mark(context_.self, faults_.unitsInDemand(), context_.host.traceRoots());
    case Phase::Judge: return context_.host.judge();
    case Phase::Revive: return mark(context_.self, {}, context_.host.revive());
    case Phase::Sweep: return sweep();
    case Phase::Resume: return context_.host.resumeThreads();
  }
}

void Collection::on(NodeId from, const Marks& marks) {
  // They may overtake the Probe that begins Mark or Revive.
  require(phase_ < Phase::Sweep && !isStopping_);
  Marks known;
  for (UnitId unit : marks.watched) {
    require(context_.isDirectoryOf(unit));
    if (marked_.contains(unit.bits)) {
      known.units.push_back(unit);
    } else {
      watchers_.emplace(unit, from);
    }
  }
  if (!known.units.empty()) context_.send(from, std::move(known));
  mark(from, marks.units, {});
}

// Marks go to a unit's directory, and from there to the nodes that must keep it.
void Collection::mark(NodeId from, const std::vector<UnitId>& told, const std::vector<UnitId>& reached) {
  std::map<NodeId, Marks> batches;
  auto markOne = [&](UnitId unit, NodeId informant) {
    if (!marked_.insert(unit.bits).second) return;
    std::vector<NodeId> keepers = {context_.config.directoryOf(unit)};
    if (keepers.front() == context_.self) {
      keepers = {unit.exporter()};
      if (const Record* record = context_.records.find(unit)) {
        keepers.insert(keepers.end(), {record->lastOwner, record->lastLocker});
      }
      for (auto [watcher, end] = watchers_.equal_range(unit); watcher != end; ++watcher)
        keepers.push_back(watcher->second);
    }
    for (NodeId keeper : keepers) {
      if (keeper == context_.self || keeper == informant) continue;
      std::vector<UnitId>& batch = batches[keeper].units;
      if (batch.size() == kMarksPerMessage) context_.send(keeper, Marks{std::exchange(batch, {})});
      if (batch.empty() || batch.back() != unit) batch.push_back(unit);
    }
  };
  for (UnitId unit : told) markOne(unit, from);
  for (UnitId unit : reached) markOne(unit, context_.self);
  for (UnitId unit : context_.host.traceFrom(told)) markOne(unit, context_.self);
  for (UnitId unit : context_.host.takeWeaklyHeld()) batches[context_.config.directoryOf(unit)].watched.push_back(unit);
  for (auto& [keeper, batch] : batches) context_.send(keeper, std::move(batch));
}

// A draft must not keep its array alive, nor be lost while the array lives on another node.
void Collection::watchDrafts() {
  std::map<NodeId, Marks> batches;
  for (UnitId unit : drafts_.units()) batches[context_.config.directoryOf(unit)].watched.push_back(unit);
  for (auto& [directory, batch] : batches) context_.send(directory, std::move(batch));
}

void Collection::sweep() {
  auto isDead = [&](UnitId unit) { return !marked_.contains(unit.bits); };
  context_.records.eraseIf([&](const Record& record) { return isDead(record.unit); });
  forget_(isDead);
  marked_ = std::unordered_set<uint64_t>();
  watchers_.clear();
  context_.host.sweep();
}

}  // namespace ferry::dsm
