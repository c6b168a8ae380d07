#include "dsm/protocol/tokens.h"

#include "gc/base/assert.h"

namespace ferry::dsm {

void Tokens::acquire(ThreadId thread, UnitId object) {
  bool isFirst = acquirers_.emplace(object, thread).second;
  FERRY_ASSERT(isFirst && !context_.record(object).hasToken);
  context_.send(context_.config.directoryOf(object), TokenRequest{object});
}

void Tokens::offer(UnitId object, bool isContendedHere) {
  auto successor = successors_.find(object);
  FERRY_ASSERT(successor != successors_.end());
  if (isContendedHere && successor->second.localHandOffs++ < context_.config.localHandOffs) return;
  handOver(object);
}

void Tokens::on(NodeId from, const TokenForward& forward) {
  require(from == context_.config.directoryOf(forward.object) && forward.requester != context_.self);
  require(context_.record(forward.object).hasToken || acquirers_.contains(forward.object));
  bool isFirst = successors_.emplace(forward.object, Successor{forward.requester}).second;
  require(isFirst);
  if (context_.record(forward.object).hasToken) recall(forward.object);
}

void Tokens::on(const Token& token) {
  auto acquirer = acquirers_.extract(token.object);
  require(!acquirer.empty());
  context_.record(token.object).hasToken = true;
  context_.host.acceptToken(token.object, token.waitSet);
  if (successors_.contains(token.object)) recall(token.object);
  context_.host.resume(acquirer.mapped());
}

std::vector<UnitId> Tokens::unitsInDemand() const {
  std::vector<UnitId> units;
  units.reserve(successors_.size());
  for (const auto& [object, successor] : successors_) units.push_back(object);
  return units;
}

void Tokens::recall(UnitId object) {
  if (context_.host.tryRecallToken(object)) handOver(object);
}

void Tokens::handOver(UnitId object) {
  NodeId next = successors_.extract(object).mapped().node;
  context_.record(object).hasToken = false;
  propagation_.release();
  propagation_.afterReleases([this, next, token = Token{object, context_.host.surrenderToken(object)}] {
    propagation_.sendWithUpdates(next, token, propagation_.lazyUpdatesFor(next));
  });
}

}  // namespace ferry::dsm
