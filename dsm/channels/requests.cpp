#include "dsm/channels/requests.h"

namespace ferry::dsm::channels {

Ticket Requests::start(Request request, Completion completion) {
  Ticket ticket = request.ticket = ++lastTicket_;
  if (request.verb == Verb::Send && spendCredit(request.address, request.value)) {
    Reply done{ticket};
    completion(done);
  } else {
    translate(pending_[ticket] = {std::move(request), std::move(completion)});
  }
  return ticket;
}

bool Requests::spendCredit(Address address, Value& value) {
  auto credits = credits_.find(address);
  if (credits == credits_.end()) return false;
  NodeId lessor = credits->second.lessor;
  if (--credits->second.count == 0) credits_.erase(credits);
  context_.host.note(Event::CacheHit, address, lessor);
  context_.host.note(Event::Send, address, lessor);
  context_.send(lessor, Data{address, std::move(value)});
  return true;
}

void Requests::allocate(uint32_t type, uint32_t reserved, Completion completion) {
  Ticket ticket = ++lastTicket_;
  NodeId translator = context_.self;
  if (context_.config.scheme == Scheme::Central) translator = kMaster;
  if (context_.config.scheme == Scheme::Explicit) translator = context_.nodes - 1;
  pending_[ticket] = {.request = {.verb = Verb::Describe}, .completion = std::move(completion), .asked = translator};
  context_.send(translator, Allocate{ticket, type, reserved});
}

// An end that is on this node needs no translation. Only the table knows its type, though.
void Requests::translate(Pending& pending) {
  const Request& request = pending.request;
  bool isForEnd = request.verb != Verb::Describe;
  if (const End* end = isForEnd ? context_.findEnd(request.address) : nullptr) {
    return follow(pending, {context_.self, end->epoch});
  }
  if (auto cached = routes_.find(request.address); cached != routes_.end()) {
    if (cached->second.epoch > pending.epoch) {
      context_.host.note(Event::CacheHit, request.address, cached->second.node);
      return follow(pending, cached->second);
    }
    routes_.erase(cached);
  }
  NodeId translator = translatorOf(request.address);
  if (translator >= context_.nodes) return complete({request.ticket, Status::Unknown});
  pending.asked.reset();
  context_.send(translator, Lookup{request.ticket, request.address, pending.epoch, isForEnd});
}

void Requests::follow(Pending& pending, const Route& route) {
  Request& request = pending.request;
  if (request.verb == Verb::Describe) return complete({request.ticket, Status::Done, route.type});
  if (request.verb == Verb::Send && route.node != context_.self) {
    if (spendCredit(request.address, request.value)) return complete({request.ticket});
    pending.turn = ++lastTurn_;
    unansweredSends_[{request.address, pending.turn}] = request.ticket;
  }
  pending.epoch = route.epoch;
  pending.asked = route.node;
  context_.send(route.node, request);
}

void Requests::on(NodeId /*from*/, const Translation& translation) {
  auto found = pending_.find(translation.ticket);
  if (found == pending_.end()) return;
  require(!found->second.asked && translation.status != Status::Moved && translation.route.node < context_.nodes);
  if (translation.status != Status::Done) return complete({translation.ticket, translation.status});
  if (context_.config.caches && translation.route.epoch != 0) {
    // Forgetting everything now and then costs less than keeping an order of use.
    if (routes_.size() >= context_.config.cachedRoutes) routes_.clear();
    routes_[found->second.request.address] = translation.route;
  }
  follow(found->second, translation.route);
}

void Requests::on(NodeId from, Reply& reply) {
  auto found = pending_.find(reply.ticket);
  if (found == pending_.end()) return;
  Pending& pending = found->second;
  require(pending.asked == from && (reply.status != Status::Moved || pending.request.verb != Verb::Describe));
  if (pending.turn != 0) unansweredSends_.erase({pending.request.address, pending.turn});
  if (reply.status == Status::Moved) return translate(pending);
  pending_.extract(found).mapped().completion(reply);
}

void Requests::complete(Reply reply) { pending_.extract(reply.ticket).mapped().completion(reply); }

void Requests::hurry(Ticket ticket) {
  auto found = pending_.find(ticket);
  if (found == pending_.end()) return;
  Pending& pending = found->second;
  if (std::exchange(pending.request.isUrgent, true) || !pending.asked) return;
  context_.send(*pending.asked, Hurry{pending.request.address, ticket, /*withdraws=*/false});
}

void Requests::withdraw(Ticket ticket) {
  auto entry = pending_.extract(ticket);
  if (!entry) return;
  const Pending& pending = entry.mapped();
  FERRY_ASSERT(pending.request.verb == Verb::Peek || pending.request.verb == Verb::Join);
  if (pending.asked) context_.send(*pending.asked, Hurry{pending.request.address, ticket, /*withdraws=*/true});
}

void Requests::on(NodeId from, const Grant& grant) {
  uint32_t left = grant.credits;
  auto send = unansweredSends_.lower_bound({grant.address, 0});
  while (left != 0 && send != unansweredSends_.end() && send->first.first == grant.address) {
    Ticket ticket = send->second;
    if (pending_.at(ticket).asked != from) {  // It went by an old route.
      ++send;
      continue;
    }
    send = unansweredSends_.erase(send);
    left--;
    complete({ticket});
  }
  if (left == 0) return;
  Credits& credits = credits_[grant.address];
  require(credits.count == 0 || credits.lessor == from);
  credits = {from, credits.count + left};
}

// The Return queues behind every Data that was paid for. A Recall may come after the last credit was spent, and then
// the end may have moved on and granted others.
void Requests::on(NodeId from, const Recall& recall) {
  auto credits = credits_.find(recall.address);
  if (credits == credits_.end() || credits->second.lessor != from) return;
  context_.send(from, Return{recall.address, credits->second.count});
  credits_.erase(credits);
}

}  // namespace ferry::dsm::channels
