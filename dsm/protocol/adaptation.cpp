#include "dsm/protocol/adaptation.h"

#include <algorithm>

namespace ferry::dsm {
namespace {

constexpr size_t kRunGrowth = 4;

}  // namespace

// Reads are not seen, so nobody knows whether an update is used. Each fault therefore pays for a few, and for fewer
// the larger they are. When they have run out the copies are invalidated, and the next fault, if any, pays again.
void Adaptation::noteDemand(std::span<const UnitId> units) {
  if (!context_.config.adapts()) return;
  size_t bytes = 1;
  for (UnitId unit : units) bytes += context_.host.bytesOf(unit);
  for (UnitId unit : units) {
    Record& record = context_.record(unit);
    // The first copy of a unit says nothing about who will want the second.
    if (record.version == 0) continue;
    record.updatesLeft = std::min<size_t>(context_.config.updateBytesPerFault / bytes, kMostUpdatesLeft);
  }
}

void Adaptation::noteWrite(UnitId unit) {
  if (context_.config.adapts() && context_.host.shapeOf(unit).elementBytes != 0) unreleased_.insert(unit.bits);
}

void Adaptation::noteRelease() {
  if (!unreleased_.empty()) unreleased_ = std::unordered_set<uint64_t>();
}

void Adaptation::setContested(UnitId unit, bool isContested) {
  if (isContested) {
    contested_.insert(unit.bits);
  } else {
    contested_.erase(unit.bits);
  }
}

size_t Adaptation::chunksAhead(UnitId unit, Access access) {
  if (!context_.config.adapts() || access.synchronizes) return 0;
  size_t most = std::min(context_.config.chunksAhead, context_.host.shapeOf(unit).chunksAfter);
  if (isContested(unit)) {
    size_t ahead = 0;
    while (ahead < most && isContested(unit.chunk(ahead + 1))) ahead++;
    if (ahead != 0) return ahead;
  }
  // The owner's read-ahead serves a reader.
  if (!access.writes || most == 0) return 0;
  auto* run = std::ranges::find_if(runs_, [&](const Run& known) {
    return known.next.exporter() == unit.exporter() && known.next <= unit && unit <= known.next.chunk(known.ahead);
  });
  size_t wanted = run != runs_.end() ? std::max<size_t>(run->ahead, 1) * kRunGrowth : 0;
  if (run == runs_.end()) --run;
  std::rotate(runs_.begin(), run, run + 1);
  size_t ahead = std::min(wanted, most);
  runs_.front() = {unit.chunk(ahead + 1), ahead};
  return ahead;
}

void Adaptation::forget(const std::function<bool(UnitId)>& isGone) {
  std::erase_if(unreleased_, [&](uint64_t bits) { return isGone({bits}); });
  std::erase_if(contested_, [&](uint64_t bits) { return isGone({bits}); });
}

}  // namespace ferry::dsm
