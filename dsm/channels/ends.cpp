#include "dsm/channels/ends.h"

namespace ferry::dsm::channels {
namespace {

bool isClosing(const End& end) { return !end.closers.empty() || end.discards; }

// Its service, if any, has no task and no request under way.
bool isQuiet(const End& end) {
  return end.lease.credits == 0 && (!end.service || (!end.service->isBusy() && end.service->sending == 0));
}

bool isSpent(const End& end) {
  return end.isClosed && end.queue.empty() &&
         (!end.service || (end.service->outbox.empty() && end.service->refusedBy == 0));
}

}  // namespace

void Ends::create(Address address, uint32_t capacity) {
  context_.note(Event::Open, address);
  Arrival first{.address = address, .epoch = 1, .capacity = capacity};
  on(context_.self, first);
}

void Ends::on(NodeId /*from*/, Arrival& arrival) {
  require(context_.findEnd(arrival.address) == nullptr && translatorOf(arrival.address) < context_.nodes);
  require(arrival.capacity != 0 && arrival.queue.size() <= arrival.capacity);
  End& end = context_.ends[arrival.address] = {.address = arrival.address,
                                               .epoch = arrival.epoch,
                                               .capacity = arrival.capacity,
                                               .isClosed = arrival.isClosed,
                                               .isPublished = arrival.isPublished,
                                               .discards = arrival.discards};
  std::ranges::move(arrival.queue, std::back_inserter(end.queue));
  if (auto& moved = arrival.service) {
    end.service = std::make_unique<Service>(std::move(moved->body));
    std::ranges::move(moved->outbox, std::back_inserter(end.service->outbox));
    end.service->refusedBy = moved->refusedBy;
    if (moved->isSwapped) end.service->phase = Service::Phase::Swapped;
  }
  context_.send(translatorOf(end.address), Bind{end.address, end.epoch});
  context_.changed.push_back(end.address);
}

void Ends::on(NodeId from, Request& request) {
  Caller caller{from, std::move(request)};
  if (context_.findEnd(caller.request.address) == nullptr) return context_.reply(caller, Status::Moved);
  End& end = context_.change(caller.request.address);
  switch (caller.request.verb) {
    case Verb::Send:
      if (end.lease.lessee != from || end.lease.credits == 0) return end.senders.add(std::move(caller));
      end.lease.credits--;  // It has crossed a Grant.
      return accept(end, caller);
    case Verb::Receive:
    case Verb::Peek: return addReceiver(end, std::move(caller));
    case Verb::Close: return end.closers.push_back(std::move(caller));
    case Verb::Join: return end.joiners.push_back(std::move(caller));
    default: return control(end, caller);
  }
}

// These are answered at once. A move or a swap only waits for the handler to return, and nothing can tell it from done.
void Ends::control(End& end, const Caller& caller) {
  const Request& request = caller.request;
  require(request.verb != Verb::Describe && (request.verb != Verb::SwapOut || end.service != nullptr));
  require((request.verb != Verb::Serve && request.verb != Verb::Move) || request.number < context_.nodes);
  if (request.verb == Verb::Serve) {
    if (end.service) return context_.reply(caller, Status::Served);
    end.service = std::make_unique<Service>(request.value);
    answerAll(end.receivers, Status::Served);
  }
  if (request.verb == Verb::Serve || request.verb == Verb::Move) {
    end.destination = request.number != context_.self ? std::optional<NodeId>(request.number) : std::nullopt;
  }
  if (request.verb == Verb::SwapOut) end.service->wantsSwap = true;
  if (request.verb == Verb::Publish) end.isPublished = true;
  if (request.verb == Verb::Abandon && !end.isPublished && !end.service) end.discards = true;
  context_.reply(caller, Status::Done,
                 end.destination.value_or(context_.self) | (end.isClosed ? kIsClosedBit : 0) |
                     (end.service && end.service->isSwapped() ? kIsSwappedBit : 0));
}

// An end follows its receiver, who then finds messages waiting instead of asking for each.
void Ends::addReceiver(End& end, Caller caller) {
  if (end.service) return context_.reply(caller, Status::Served);
  bool isRegular =
      caller.request.verb == Verb::Receive && end.receives.extend(caller.node) >= context_.config.receivesBeforeMove;
  auto isFromSameNode = [&](const Caller& other) { return other.node == caller.node; };
  if (isRegular && caller.node != context_.self && std::ranges::all_of(end.receivers.patient, isFromSameNode)) {
    end.destination = caller.node;
  }
  end.receivers.add(std::move(caller));
}

void Ends::on(NodeId from, const Hurry& hurry) {
  if (context_.findEnd(hurry.address) == nullptr) return;
  End& end = context_.change(hurry.address);
  auto isMeant = [&](const Caller& caller) { return caller.node == from && caller.request.ticket == hurry.ticket; };
  if (hurry.withdraws) {
    for (auto* callers : {&end.receivers.patient, &end.receivers.urgent, &end.joiners}) callers->remove_if(isMeant);
    return;
  }
  for (Callers* callers : {&end.receivers, &end.senders}) {
    auto found = std::ranges::find_if(callers->patient, isMeant);
    if (found != callers->patient.end()) return callers->urgent.splice(callers->urgent.end(), callers->patient, found);
  }
}

// An end stays where it is while it has credits out, so these two always find it.
void Ends::on(NodeId from, Data& data) {
  End& end = context_.change(data.address);
  require(end.lease.lessee == from && end.lease.credits > 0);
  end.lease.credits--;
  end.queue.push_back(std::move(data.value));
}

void Ends::on(NodeId from, const Return& returned) {
  End& end = context_.change(returned.address);
  require(end.lease.lessee == from && end.lease.credits == returned.credits);
  end.lease.credits = 0;
}

bool Ends::takeMessage(End& end, Value& message) {
  if (end.queue.empty() || end.service) return false;
  end.receives.extend(context_.self);
  message = std::move(end.queue.front());
  end.queue.pop_front();
  settle(end);
  return true;
}

void Ends::settle(End& end) {
  do {
    closeIfDue(end);
    handOut(end);
  } while (admitSender(end));
  if (end.isClosed && end.queue.empty()) answerAll(end.receivers, Status::Closed);
  settleLease(end);
  if (end.lease.credits == 0) {
    answerAll(end.senders.urgent, Status::NotNow);
    answerAll(end.receivers.urgent, Status::NotNow);
  }
  if (!isQuiet(end)) return;
  if (isSpent(end)) {
    context_.send(translatorOf(end.address), Unbind{end.address});
    remove(end, Status::Closed);
  } else if (context_.isLeaving(end)) {
    ship(end);
  }
}

// Until the lease is back, a send may still succeed on the lessee. So until then it does everywhere.
void Ends::closeIfDue(End& end) {
  if (isClosing(end) && end.lease.credits == 0) {
    if (!std::exchange(end.isClosed, true)) context_.note(Event::Close, end.address);
    answerAll(end.closers, Status::Done, end.queue.empty() ? kIsEmpty : 0);
  }
  if (end.isClosed) answerAll(end.senders, Status::Closed);
  if (end.discards) end.queue.clear();
}

void Ends::handOut(End& end) {
  if (end.service) return services_.advance(end);
  while (!end.queue.empty() && !end.receivers.empty()) {
    std::list<Caller>& callers = end.receivers.next();
    if (callers.front().request.verb == Verb::Peek) {
      context_.reply(callers.front(), Status::Done);
    } else {
      context_.reply(callers.front(), Status::Done, 0, std::move(end.queue.front()));
      end.queue.pop_front();
    }
    callers.pop_front();
  }
}

bool Ends::admitSender(End& end) {
  if (end.senders.empty() || end.room() == 0) return false;
  std::list<Caller>& callers = end.senders.next();
  Caller& caller = callers.front();
  Lease& lease = end.lease;
  const Config& config = context_.config;
  // What the lessee has in flight may have been sent first.
  if (lease.credits != 0 && config.recallsForOtherSenders) return false;
  unsigned streak = end.sends.extend(caller.node);
  if (lease.credits == 0) {
    lease.isOwed &= lease.lessee == caller.node;
    lease.lessee = caller.node;
    lease.isRecalled = false;
    lease.isActive = config.caches && caller.node != context_.self &&
                     streak >= (lease.hasConflicted ? config.sendsAfterConflict : config.sendsBeforeLease);
  }
  accept(end, caller);
  context_.reply(caller, Status::Done);
  callers.pop_front();
  return true;
}

// A send is counted where it is decided, so the totals have it before anyone can receive it.
void Ends::accept(End& end, Caller& sender) {
  context_.host.note(Event::Send, end.address, sender.node);
  end.queue.push_back(std::move(sender.request.value));
}

bool Ends::mustRecall(const End& end) const {
  return !end.senders.empty() || !end.receivers.urgent.empty() || isClosing(end) || context_.isLeaving(end);
}

void Ends::settleLease(End& end) {
  Lease& lease = end.lease;
  if (lease.credits != 0 && mustRecall(end) && !std::exchange(lease.isRecalled, true)) {
    lease.hasConflicted |= !end.senders.empty();
    context_.host.note(Event::Recall, end.address, lease.lessee);
    context_.send(lease.lessee, Recall{end.address});
  }
  // A frame of their own pays only for a stream. After a lone message they wait for the answer to it.
  uint32_t due = creditsDue(end);
  if (due > 1 && due >= std::min(end.capacity, context_.config.creditsPerLease) / 2) return grant(end);
  if (due != 0 && !std::exchange(lease.isOwed, true)) owed_[lease.lessee].push_back(end.address);
}

uint32_t Ends::creditsDue(const End& end) const {
  if (!end.lease.isActive || end.lease.isRecalled || end.isClosed || mustRecall(end)) return 0;
  return std::min<size_t>(end.room(), context_.config.creditsPerLease - end.lease.credits);
}

void Ends::grant(End& end) {
  uint32_t due = creditsDue(end);
  end.lease.credits += due;
  if (due != 0) context_.send(end.lease.lessee, Grant{end.address, due});
}

void Ends::payOwedCredits(NodeId node) {
  for (Address address : owed_[node]) {
    End* end = context_.findEnd(address);
    if (end != nullptr && end->lease.lessee == node && std::exchange(end->lease.isOwed, false)) grant(*end);
  }
  owed_[node].clear();
}

// Those who wait are bounced, and find the end again through its table.
void Ends::ship(End& end) {
  Arrival arrival{end.address, end.epoch + 1, end.capacity, end.isClosed, end.isPublished, end.discards};
  std::ranges::move(end.queue, std::back_inserter(arrival.queue));
  if (Service* service = end.service.get()) {
    arrival.service = {std::move(service->body), {}, service->refusedBy, service->isSwapped()};
    std::ranges::move(service->outbox, std::back_inserter(arrival.service->outbox));
  }
  context_.host.note(Event::Move, end.address, *end.destination);
  context_.send(*end.destination, std::move(arrival));
  remove(end, Status::Moved);
}

void Ends::remove(End& end, Status toCallers) {
  answerAll(end.senders, toCallers);
  answerAll(end.receivers, toCallers);
  answerAll(end.joiners, toCallers);
  if (end.service) services_.remove(end);
  context_.ends.erase(Address{end.address});
}

void Ends::answerAll(std::list<Caller>& callers, Status status, uint64_t number) {
  for (const Caller& caller : callers) context_.reply(caller, status, number);
  callers.clear();
}

void Ends::answerAll(Callers& callers, Status status) {
  answerAll(callers.patient, status);
  answerAll(callers.urgent, status);
}

}  // namespace ferry::dsm::channels
