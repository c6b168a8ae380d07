#include "dsm/protocol/relay.h"

#include <set>

namespace ferry::dsm {

// A strong or draftable copy is ended by a message to each holder that the owner knows of, so it cannot be passed on.
Record* Relay::findRelayable(NodeId peer, UnitId unit) {
  Record* record = context_.records.find(unit);
  if (!context_.config.adapts() || record == nullptr || record->state != State::Copy || record->strong) return nullptr;
  if (unit.isGroup() && context_.host.isPartial(unit)) return nullptr;
  return unit.exporter() == peer || record->holders.contains(peer) ? nullptr : record;
}

void Relay::addUnits(NodeId peer, std::span<const UnitId> objects, std::vector<UnitId>& units) {
  size_t budget = context_.config.readAheadBytes;
  std::set<UnitId> seen;
  for (std::deque<UnitId> frontier(objects.begin(), objects.end()); !frontier.empty(); frontier.pop_front()) {
    UnitId unit = frontier.front();
    if (findRelayable(peer, unit) == nullptr || !seen.insert(unit).second) continue;
    size_t bytes = context_.host.bytesOf(unit);
    if (bytes > budget) return;
    budget -= bytes;
    units.push_back(unit);
    for (UnitId next : context_.host.successorsOf(unit)) frontier.push_back(next);
  }
}

void Relay::addCopies(NodeId peer, std::span<const UnitId> units, std::vector<Copy>& copies) {
  for (UnitId unit : units) {
    Record* record = findRelayable(peer, unit);
    if (record == nullptr) continue;
    record->holders.add(peer);
    copies.push_back({unit, record->version, Sharing::Lazy, context_.host.snapshot(unit)});
  }
}

}  // namespace ferry::dsm
