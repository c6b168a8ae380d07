#include "dsm/channels/table.h"

namespace ferry::dsm::channels {

void Table::on(NodeId from, const Allocate& allocate) {
  if (translatorOf(next_ + std::max<uint32_t>(allocate.reserved, 1)) != context_.self) {
    return context_.send(from, Reply{allocate.ticket, Status::NotNow});
  }
  Address first = next_;
  if (allocate.reserved == 0) {
    entries_[next_++] = {.type = allocate.type};
  } else {
    reservations_[first] = {allocate.type, allocate.reserved};
    next_ += allocate.reserved;
  }
  context_.send(from, Reply{allocate.ticket, Status::Done, first});
}

// It may have been overtaken by the next place's, or by the last place's Unbind.
void Table::on(NodeId from, const Bind& bind) {
  auto entry = entries_.find(bind.address);
  if (entry == entries_.end() || entry->second.epoch >= bind.epoch) return;
  entry->second.node = from;
  entry->second.epoch = bind.epoch;
  if (auto [range, place] = findReservation(bind.address); range != nullptr) range->bind(place);
  for (const Question& question : takeHeld(bind.address)) answer(question);
}

void Table::on(NodeId /*from*/, const Unbind& unbind) {
  entries_.erase(unbind.address);
  for (const Question& question : takeHeld(unbind.address)) reply(question, Status::Closed);
}

void Table::on(NodeId from, const Lookup& lookup) {
  if (context_.config.scheme != Scheme::Explicit) return answer({from, lookup});
  if (forNameServer_.empty()) context_.host.run({.kind = Task::Kind::Lookups});
  forNameServer_.push_back({from, lookup});
}

void Table::answerLookups() {
  for (const Question& question : std::exchange(forNameServer_, {})) answer(question);
}

void Table::answer(const Question& question) {
  auto entry = entries_.find(question.lookup.address);
  if (entry == entries_.end()) return answerWithoutEntry(question);
  if (entry->second.epoch > question.lookup.stale || !question.lookup.faults) {
    return reply(question, Status::Done, entry->second);
  }
  held_[question.lookup.address].push_back(question);
}

void Table::answerWithoutEntry(const Question& question) {
  Address address = question.lookup.address;
  if (address < firstAddressOf(context_.self) || address >= next_) return reply(question, Status::Unknown);
  auto [range, place] = findReservation(address);
  if (range == nullptr || range->wasBound(place)) return reply(question, Status::Closed);
  if (!question.lookup.faults) return reply(question, Status::Done, {.type = range->type});
  entries_[address] = {.type = range->type};
  held_[address].push_back(question);
  faults_.raise({.kind = Task::Kind::UnboundFault, .address = address});
}

void Table::refuseIfUnbound(Address address) {
  auto entry = entries_.find(address);
  if (entry == entries_.end() || entry->second.epoch != 0) return;
  entries_.erase(entry);
  for (const Question& question : takeHeld(address)) reply(question, Status::Unbound);
}

void Table::reply(const Question& question, Status status, Route route) {
  context_.host.note(Event::Translation, question.lookup.address, question.from);
  context_.send(question.from, Translation{question.lookup.ticket, status, route});
}

std::vector<Table::Question> Table::takeHeld(Address address) {
  auto held = held_.extract(address);
  return held ? std::move(held.mapped()) : std::vector<Question>();
}

std::pair<Table::Reservation*, size_t> Table::findReservation(Address address) {
  auto after = reservations_.upper_bound(address);
  if (after == reservations_.begin()) return {};
  auto& [first, range] = *--after;
  if (address - first >= range.count) return {};
  return {&range, address - first};
}

}  // namespace ferry::dsm::channels
