#include "dsm/protocol/notices.h"

#include <algorithm>

namespace ferry::dsm {

void Notices::announce(UnitId unit, Version version) {
  advanceClock(self_, ownSequence() + 1);
  add({unit, version, self_, ownSequence()});
}

void Notices::stamp(NodeId to, Message& message) {
  Peer& peer = peers_[to];
  if (peer.stampedAt == changes_) return;
  for (auto entry = log_.begin() + peer.sentEntries; entry != log_.end(); ++entry) {
    auto origin = static_cast<NodeId>(entry->origin);
    if (entry->isReplaced || origin == to || entry->sequence <= peer.confirmed(origin)) continue;
    message.notices.push_back({entry->unit, entry->version, origin, entry->sequence});
  }
  for (NodeId origin = 0; origin < nodes(); origin++) {
    if (changedAt_[origin] > peer.stampedAt) message.clock.push_back({origin, clock_[origin]});
  }
  peer.sentEntries = log_.size();
  peer.stampedAt = changes_;
}

bool Notices::arePlausible(const Message& message) const {
  auto isKnown = [&](const auto& entry) { return entry.origin != self_ || entry.sequence <= ownSequence(); };
  auto fits = [](const Notice& notice) { return notice.version >> kVersionBits == 0; };
  return std::ranges::all_of(message.notices, isKnown) && std::ranges::all_of(message.notices, fits) &&
         std::ranges::all_of(message.clock, isKnown);
}

void Notices::learn(NodeId from, const Message& message) {
  for (const Notice& notice : message.notices) {
    if (notice.sequence > clock_[notice.origin] && !outdates(notice.unit, notice.version)) add(notice);
  }
  for (auto [origin, sequence] : message.clock) {
    peers_[from].clock.resize(clock_.size());
    peers_[from].clock[origin] = sequence;
    if (sequence > clock_[origin]) advanceClock(origin, sequence);
  }
}

bool Notices::outdates(UnitId unit, Version version) const {
  const Entry* entry = log_.find(unit);
  return entry != nullptr && entry->version > version;
}

std::vector<UnitId> Notices::takeOwnWrites(NodeId peer) {
  std::vector<UnitId> units;
  for (auto entry = log_.begin() + peers_[peer].takenEntries; entry != log_.end(); ++entry) {
    if (entry->origin == self_ && !entry->isReplaced) units.push_back(entry->unit);
  }
  peers_[peer].takenEntries = log_.size();
  return units;
}

bool Notices::lags(NodeId peer) const {
  for (NodeId origin = 0; origin < nodes(); origin++) {
    if (peers_[peer].confirmed(origin) < clock_[origin]) return true;
  }
  return false;
}

void Notices::trim() {
  if (log_.size() == 0) return;
  std::vector<Sequence> floor = clock_;
  for (NodeId peer = 0; peer < nodes(); peer++) {
    for (NodeId origin = 0; peer != self_ && origin < nodes(); origin++) {
      floor[origin] = std::min(floor[origin], peers_[peer].confirmed(origin));
    }
  }
  compact(floor);
}

void Notices::add(const Notice& notice) {
  if (Entry* older = log_.find(notice.unit)) {
    older->isReplaced = true;
    replacedEntries_++;
  }
  log_.append({notice.unit, notice.version, notice.sequence, notice.origin, false});
  // Rarely enough to cost a constant per notice, and soon enough that replaced entries take little room.
  if (replacedEntries_ > log_.size() / 32 + peers_.size()) compact(std::vector<Sequence>(clock_.size()));
}

void Notices::advanceClock(NodeId origin, Sequence sequence) {
  clock_[origin] = sequence;
  changedAt_[origin] = ++changes_;
}

void Notices::compact(const std::vector<Sequence>& floor) {
  auto isDropped = [&](const Entry& entry) { return entry.isReplaced || entry.sequence <= floor[entry.origin]; };
  std::vector<size_t> keptBefore = {0};
  for (const Entry& entry : log_) keptBefore.push_back(keptBefore.back() + (isDropped(entry) ? 0 : 1));
  for (Peer& peer : peers_) {
    peer.sentEntries = keptBefore[peer.sentEntries];
    peer.takenEntries = keptBefore[peer.takenEntries];
  }
  log_.eraseIf(isDropped);
  replacedEntries_ = 0;
}

}  // namespace ferry::dsm
