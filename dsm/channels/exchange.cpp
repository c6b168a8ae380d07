#include "dsm/channels/exchange.h"

namespace ferry::dsm::channels {

void Exchange::receive(NodeId from, Batch& batch) {
  for (Message& message : batch) dispatch(from, message);
  settle();
}

// Each kind of message belongs to the one part that has an `on` for it.
void Exchange::dispatch(NodeId from, Message& message) {
  auto deliver = [&](auto& body) {
    if constexpr (requires { ends_.on(from, body); }) {
      ends_.on(from, body);
    } else if constexpr (requires { table_.on(from, body); }) {
      table_.on(from, body);
    } else if constexpr (requires { context_.links.on(from, body); }) {
      context_.links.on(from, body);
    } else {
      requests_.on(from, body);
    }
  };
  std::visit(deliver, message);
}

void Exchange::settle() {
  do {
    for (; !context_.loopback.empty(); context_.loopback.pop_front())
      dispatch(context_.self, context_.loopback.front());
    while (!context_.changed.empty()) {
      End* end = context_.findEnd(context_.changed.front());
      context_.changed.pop_front();
      if (end != nullptr) ends_.settle(*end);
    }
    services_.fillSlots();
  } while (!context_.loopback.empty() || !context_.changed.empty());
  faults_.dispatch();
}

void Exchange::takeBatch(NodeId to, bool expectsMore, Batch& batch) {
  ends_.payOwedCredits(to);
  context_.links.take(to, expectsMore, batch);
}

void Exchange::open(uint32_t type, uint32_t capacity, Completion completion) {
  requests_.allocate(type, 0, [this, capacity, completion = std::move(completion)](Reply& reply) {
    if (reply.status == Status::Done) ends_.create(reply.number, capacity);
    completion(reply);
  });
  settle();
}

void Exchange::reserve(uint32_t type, uint32_t count, Completion completion) {
  requests_.allocate(type, count, std::move(completion));
  settle();
}

Ticket Exchange::request(Request request, Completion completion) {
  Ticket ticket = requests_.start(std::move(request), std::move(completion));
  settle();
  if (requests_.isPending(ticket)) context_.links.releaseAll();
  return ticket;
}

bool Exchange::tryReceive(Address address, Value& value) {
  End* end = context_.findEnd(address);
  if (end == nullptr || !ends_.takeMessage(*end, value)) return false;
  settle();
  return true;
}

void Exchange::hurry(Ticket ticket) {
  requests_.hurry(ticket);
  settle();
}

void Exchange::withdraw(Ticket ticket) {
  requests_.withdraw(ticket);
  settle();
}

void Exchange::finish(const Task& task, bool hasFailed) {
  switch (task.kind) {
    case Task::Kind::Message:
    case Task::Kind::Refusal: services_.finish(task.address, hasFailed); break;
    case Task::Kind::SwappedFault:
      faults_.finish();
      services_.finishFault(task.address);
      break;
    case Task::Kind::UnboundFault:
      faults_.finish();
      table_.refuseIfUnbound(task.address);
      break;
    case Task::Kind::Lookups: table_.answerLookups(); break;
  }
  settle();
}

void Exchange::pause(const Task& task) {
  if (task.isOfService()) {
    services_.pause(task.address);
  } else {
    faults_.pause();
  }
  settle();
}

void Exchange::resume(const Task& task, Completion completion) {
  if (task.isOfService()) {
    services_.resume(task.address, std::move(completion));
    return settle();
  }
  faults_.resume();
  Reply done;
  completion(done);
}

void Exchange::putOff(const Task& task, Letter letter) {
  services_.putOff(task.address, std::move(letter));
  settle();
}

void Exchange::bind(const Task& task, uint32_t capacity) {
  ends_.create(task.address, capacity);
  context_.ends.at(task.address).isPublished = true;
  settle();
}

}  // namespace ferry::dsm::channels
