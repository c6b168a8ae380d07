#include "dsm/protocol/merges.h"

#include "dsm/protocol/diff.h"
#include "gc/base/assert.h"

namespace ferry::dsm {

void Merges::admitWriters(Record& record) {
  merges_.try_emplace(record.unit);
  replicas_.makeDraftable(record);
}

Copy Merges::copyFor(NodeId peer, Record& record) {
  FERRY_ASSERT(record.state != State::Invalid);
  record.holders.add(peer);
  const Bytes* twin = drafts_.twinOf(record.unit);
  Bytes contents = twin != nullptr ? *twin : context_.host.snapshot(record.unit);
  merges_.at(record.unit).contentsBytes = contents.size();
  return {record.unit, record.version, Sharing::Draftable, std::move(contents)};
}

// The node that gave out the copies recalls them, so a Recall cannot overtake its copy.
void Merges::merge(Record& record, Then writers, Continuation then) {
  Merge& merge = merges_.at(record.unit);
  merge.writers = writers;
  merge.then = std::move(then);
  record.holders.add(context_.self);
  merge.awaited = record.holders.take();
  for (NodeId holder : merge.awaited) context_.send(holder, Recall{record.unit});
}

void Merges::on(NodeId from, const Diff& diff) {
  require(isMergerOf(diff.unit));
  Merge& merge = merges_.at(diff.unit);
  size_t answers = std::erase(merge.awaited, from);
  require(answers == 1);
  if (from != context_.self) {
    Host& host = context_.host;
    require(isDiffOf(diff.changes, merge.contentsBytes, host.bytesOf(diff.unit), host.shapeOf(diff.unit).elementBytes));
  }
  if (!diff.changes.empty()) merge.diffs.push_back(diff.changes);
  if (merge.awaited.empty()) finish(diff.unit, merge);
}

// Two diffs name the same element only if the program has a race, and then either value is right.
void Merges::finish(UnitId unit, Merge& merge) {
  Host& host = context_.host;
  merge.loneMerges = merge.diffs.size() <= 1 ? merge.loneMerges + 1 : 0;
  if (!merge.diffs.empty()) {
    Bytes contents = host.snapshot(unit);
    for (const Bytes& diff : std::exchange(merge.diffs, {})) applyDiff(diff, contents, host.shapeOf(unit).elementBytes);
    host.install(unit, contents);
  }
  bool hasOneWriter = merge.writers == Then::OneWriter || merge.loneMerges >= context_.config.loneMerges;
  replicas_.takeMerged(context_.record(unit), hasOneWriter ? State::Protected : State::Draftable);
  Continuation then = std::exchange(merge.then, {});
  if (hasOneWriter) merges_.erase(unit);
  then();
}

void Merges::forget(const std::function<bool(UnitId)>& isDead) {
  std::erase_if(merges_, [&](const auto& entry) { return isDead(entry.first); });
}

}  // namespace ferry::dsm
