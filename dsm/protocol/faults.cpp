#include "dsm/protocol/faults.h"

#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

// A reader whose copies keep being overtaken by notices asks for ownership instead, which nothing can outdate.
constexpr unsigned kMaxStaleReplies = 2;

}  // namespace

void Faults::fault(ThreadId thread, UnitId unit, Access access) {
  queues_[unit].turns.push_back({{unit, context_.self, access, std::nullopt}, thread});
  advance(unit);
}

void Faults::advance(UnitId unit) {
  auto found = queues_.find(unit);
  if (found == queues_.end()) return;
  Queue& queue = found->second;
  Record& record = context_.record(unit);
  resumePermitted(queue, record);
  if (queue.hasAsked || queue.isServing) return;
  if (queue.turns.empty()) {
    queues_.erase(found);
    return;
  }
  if (!record.isOwned()) return ask(queue, record);
  Request first = queue.turns.front().request;
  if (first.requester != context_.self && replicas_.isPinned(unit)) return;

  queue.isServing = true;
  if (first.access.synchronizes && !record.strong) replicas_.makeStrong(record);
  if (first.requester == context_.self) {
    serveThread(record, first.access);
  } else {
    servePeer(record, first);
  }
}

void Faults::resumePermitted(Queue& queue, const Record& record) {
  std::erase_if(queue.turns, [&](const Turn& turn) {
    if (turn.request.requester != context_.self || !Replicas::permits(record, turn.request.access)) return false;
    replicas_.pin(record.unit);
    context_.host.resume(turn.thread);
    return true;
  });
}

// One request for all the threads that wait.
void Faults::ask(Queue& queue, const Record& record) {
  Request request{record.unit, context_.self, {.writes = queue.staleReplies >= kMaxStaleReplies}, std::nullopt};
  for (const Turn& turn : queue.turns) {
    FERRY_ASSERT(turn.request.requester == context_.self);
    request.access.writes |= turn.request.access.writes;
    request.access.synchronizes |= turn.request.access.synchronizes;
  }
  if (record.state == State::Copy) request.held = Version{record.version};
  queue.hasAsked = true;
  context_.send(context_.config.directoryOf(record.unit), request);
}

void Faults::serveThread(Record& record, Access access) {
  UnitId unit = record.unit;
  if (Replicas::permits(record, access)) return finishTurn(unit);
  // R3: if the unit is Closing, those who closed it get their copies first.
  replicas_.protect({&unit, 1}, [this, unit] {
    invalidateCopies(context_.record(unit), context_.self, [this, unit] {
      replicas_.openForWriting(context_.record(unit));
      finishTurn(unit);
    });
  });
}

void Faults::servePeer(Record& record, const Request& request) {
  std::vector<UnitId> spares = propagation_.lazyUpdatesFor(request.requester);
  std::erase(spares, record.unit);
  if (!request.access.writes) propagation_.addReadAhead(request.requester, record.unit, spares);
  std::vector<UnitId> leaving = spares;
  leaving.push_back(record.unit);
  replicas_.protect(leaving, [this, request, spares = std::move(spares)] {
    if (!request.access.writes) return answer(request, spares);
    invalidateCopies(context_.record(request.unit), request.requester,
                     [this, request, spares] { answer(request, spares); });
  });
}

void Faults::answer(const Request& request, const std::vector<UnitId>& spares) {
  Record& record = context_.record(request.unit);
  std::vector<Copy> copies = replicas_.spareCopiesFor(request.requester, spares);
  if (!request.access.writes || request.held != Version{record.version}) {
    copies.push_back(replicas_.copyFor(request.requester, record));
  }
  Body body = request.access.writes ? Body(replicas_.giveOwnership(record)) : ReadReply{request.unit};
  context_.send(request.requester, std::move(body), std::move(copies));
  std::vector<Turn>& turns = queueOf(request.unit).turns;
  turns.erase(turns.begin());
  finishTurn(request.unit);
}

// R5. The node that gave out the copies takes them back, so an invalidation cannot overtake its copy.
void Faults::invalidateCopies(Record& record, NodeId writer, Continuation then) {
  if (!record.strong) return then();
  Queue& queue = queueOf(record.unit);
  for (NodeId holder : record.holders.take()) {
    if (holder == writer) continue;
    queue.missingAcks++;
    context_.send(holder, Invalidate{record.unit});
  }
  if (queue.missingAcks == 0) return then();
  queue.afterAcks = std::move(then);
}

void Faults::finishTurn(UnitId unit) {
  queueOf(unit).isServing = false;
  advance(unit);
}

void Faults::on(const Forward& forward) {
  queues_[forward.request.unit].turns.push_back({forward.request, 0});
  advance(forward.request.unit);
}

void Faults::on(const ReadReply& reply) {
  Queue& queue = queueOf(reply.unit);
  queue.hasAsked = false;
  if (context_.record(reply.unit).state == State::Invalid) queue.staleReplies++;
  advance(reply.unit);
}

void Faults::on(const Grant& grant) {
  replicas_.takeOwnership(grant);
  if (context_.config.directory == DirectoryKind::Master) context_.send(kMaster, UnlockRecord{grant.unit});
  Queue& queue = queueOf(grant.unit);
  queue.hasAsked = false;
  queue.staleReplies = 0;
  advance(grant.unit);
}

void Faults::on(NodeId from, const Invalidate& invalidate) {
  if (Record* record = context_.records.find(invalidate.unit)) replicas_.invalidate(*record);
  context_.send(from, InvalidateAck{invalidate.unit});
}

void Faults::on(const InvalidateAck& ack) {
  Queue& queue = queueOf(ack.unit);
  FERRY_ASSERT(queue.missingAcks > 0);
  if (--queue.missingAcks == 0) std::exchange(queue.afterAcks, {})();
}

std::vector<UnitId> Faults::unitsInDemand() const {
  std::vector<UnitId> units;
  units.reserve(queues_.size());
  for (const auto& [unit, queue] : queues_) units.push_back(unit);
  return units;
}

Faults::Queue& Faults::queueOf(UnitId unit) {
  auto found = queues_.find(unit);
  FERRY_ASSERT(found != queues_.end());
  return found->second;
}

}  // namespace ferry::dsm
