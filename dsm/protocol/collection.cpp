#include "dsm/protocol/collection.h"

#include <algorithm>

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
    case Phase::Mark: return markFromRoots();
    case Phase::Judge: return context_.host.judge();
    case Phase::Revive: return mark(context_.self, {}, context_.host.revive());
    case Phase::Sweep: return sweep();
    case Phase::Resume: return context_.host.resumeThreads();
  }
}

void Collection::markFromRoots() {
  // A stopped thread can hold up a queue, and then the owner is not yet the node that the directory names.
  std::vector<UnitId> inUse = faults_.unitsInDemand();
  // Nor need a frame here refer to a locked object: its thread may have moved on, or have entered it through JNI.
  std::ranges::copy(tokens_.unitsInDemand(), std::back_inserter(inUse));
  std::ranges::copy(replicas_.pinnedUnits(), std::back_inserter(inUse));
  // A merger gives out its twin, whose references nobody traces. So no version that has one may outlast this.
  drafts_.announceAll();
  watchDrafts();
  mark(context_.self, inUse, context_.host.traceRoots());
}

void Collection::on(NodeId from, const Marks& marks) {
  // They may overtake the Probe that begins Mark or Revive.
  require(phase_ < Phase::Sweep && !isStopping_);
  Marks known;
  for (UnitId id : marks.watched) {
    UnitId unit = id.dataUnit();
    require(context_.isDirectoryOf(unit));
    if (marked_.contains(unit.bits)) {
      known.units.push_back(unit);
      continue;
    }
    auto [watcher, end] = watchers_.equal_range(unit);
    if (std::any_of(watcher, end, [&](const auto& entry) { return entry.second == from; })) continue;
    watchers_.emplace(unit, from);
    if (auto group = markedMembers_.find(unit.bits); group != markedMembers_.end()) {
      known.groups.push_back({unit, group->second});
    }
  }
  if (!known.units.empty() || !known.groups.empty()) context_.send(from, std::move(known));

  std::vector<UnitId> told = marks.units;
  for (const auto& [group, members] : marks.groups) {
    require(group.isGroup());
    for (unsigned index = 0; index < members.size(); index++) {
      if (members[index]) told.push_back(group.member(index));
    }
  }
  mark(from, told, {});
}

// Marks go to a unit's directory, and from there to the nodes that must keep it.
std::vector<NodeId> Collection::keepersOf(UnitId unit, NodeId informant) const {
  std::vector<NodeId> keepers = {context_.config.directoryOf(unit)};
  if (keepers.front() == context_.self) {
    keepers = {unit.exporter()};
    if (const Record* record = context_.records.find(unit)) {
      keepers.insert(keepers.end(), {record->lastOwner, record->lastLocker});
    }
    for (auto [watcher, end] = watchers_.equal_range(unit); watcher != end; ++watcher) {
      keepers.push_back(watcher->second);
    }
  }
  std::ranges::sort(keepers);
  keepers.erase(std::ranges::unique(keepers).begin(), keepers.end());
  std::erase_if(keepers, [&](NodeId keeper) { return keeper == context_.self || keeper == informant; });
  return keepers;
}

void Collection::mark(NodeId from, const std::vector<UnitId>& told, const std::vector<UnitId>& reached) {
  if (!std::exchange(watchesLockedMembers_, true)) watchLockedMembers();
  std::map<NodeId, Marks> batches;
  auto batchFor = [&](NodeId keeper) -> Marks& {
    Marks& batch = batches[keeper];
    if (batch.units.size() + batch.groups.size() == kMarksPerMessage) context_.send(keeper, std::exchange(batch, {}));
    return batch;
  };
  auto markAll = [&](const std::vector<UnitId>& ids, NodeId informant) {
    std::unordered_map<uint64_t, MemberSet> byGroup;
    for (UnitId id : ids) {
      if (id.isGrouped()) {
        byGroup[id.dataUnit().bits].set(id.memberIndex());
      } else if (marked_.insert(id.bits).second) {
        for (NodeId keeper : keepersOf(id, informant)) batchFor(keeper).units.push_back(id);
      }
    }
    for (const auto& [group, members] : byGroup) {
      MemberSet fresh = members & ~markedMembers_[group];
      if (fresh.none()) continue;
      markedMembers_[group] |= fresh;
      for (NodeId keeper : keepersOf({group}, informant)) batchFor(keeper).groups.push_back({{group}, fresh});
    }
  };
  markAll(told, from);
  markAll(reached, context_.self);
  markAll(context_.host.traceFrom(told), context_.self);
  for (UnitId unit : context_.host.takeWeaklyHeld()) batches[context_.config.directoryOf(unit)].watched.push_back(unit);
  for (auto& [keeper, batch] : batches) context_.send(keeper, std::move(batch));
}

// A node that has a member's token hears of the marks of the whole group.
void Collection::watchLockedMembers() {
  std::set<std::pair<UnitId, NodeId>> lockers;
  for (const Record& record : context_.records) {
    bool isMember = record.unit.memberIndex() != 0;
    if (isMember && context_.isDirectoryOf(record.unit)) lockers.emplace(record.unit.dataUnit(), record.lastLocker);
  }
  watchers_.insert(lockers.begin(), lockers.end());
}

bool Collection::isMarked(UnitId id) const {
  if (!id.isGrouped()) return marked_.contains(id.bits);
  auto group = markedMembers_.find(id.dataUnit().bits);
  return group != markedMembers_.end() && (id.isGroup() || group->second[0] || group->second[id.memberIndex()]);
}

// A draft must not keep its array alive, nor be lost while the array lives on another node.
void Collection::watchDrafts() {
  std::map<NodeId, Marks> batches;
  for (UnitId unit : drafts_.units()) batches[context_.config.directoryOf(unit)].watched.push_back(unit);
  for (auto& [directory, batch] : batches) context_.send(directory, std::move(batch));
}

void Collection::sweep() {
  auto isDead = [&](UnitId unit) { return !isMarked(unit); };
  context_.records.eraseIf([&](const Record& record) { return isDead(record.unit); });
  forget_(isDead);
  marked_ = std::unordered_set<uint64_t>();
  markedMembers_ = std::unordered_map<uint64_t, MemberSet>();
  watchers_.clear();
  watchesLockedMembers_ = false;
  context_.host.sweep();
}

}  // namespace ferry::dsm
