#include "dsm/channels/services.h"

namespace ferry::dsm::channels {
namespace {

// A service handles nothing more until its sends have gone out. That bounds its outbox, and passes the pressure back.
bool hasWork(const End& end) {
  return end.service->outbox.empty() && (!end.queue.empty() || end.service->refusedBy != 0);
}

}  // namespace

void Services::advance(End& end) {
  Service& service = *end.service;
  sendOutbox(end);
  if (service.phase == Phase::Paused && service.onResume && service.outbox.empty()) {
    service.phase = Phase::Resuming;
    line_.push_front(end.address);  // It holds a thread.
  }
  if (service.isBusy()) return;
  if (end.discards) service.refusedBy = 0;
  if (std::exchange(service.wantsSwap, false)) swapOut(end);
  if (!context_.isLeaving(end)) advanceIdle(end);
}

void Services::advanceIdle(End& end) {
  Service& service = *end.service;
  if (service.phase == Phase::Resident && !service.outbox.empty()) {
    context_.note(Event::Stall, end.address);
    leaveSlot(end, Phase::Aside);
  }
  if (!hasWork(end)) {
    if (service.phase != Phase::Aside || !service.outbox.empty()) return;
    return line_.empty() && usedSlots_ < context_.config.slots ? takeSlot(end) : swapOut(end);
  }
  if (service.phase == Phase::Resident) {
    if (line_.empty() || service.messagesThisTurn < context_.config.messagesPerTurn) return startTask(end);
    context_.note(Event::SwapOut, end.address);
    leaveSlot(end, Phase::Aside);
  }
  if (service.phase == Phase::Swapped) {
    service.phase = Phase::Faulted;
    faults_.raise({.kind = Task::Kind::SwappedFault, .address = end.address, .service = service.body});
  } else if (service.phase == Phase::Aside) {
    service.phase = Phase::Queued;
    line_.push_back(end.address);
  }
}

// One letter at a time, as a thread would send them. A service that is to move takes the rest along.
void Services::sendOutbox(End& end) {
  Service& service = *end.service;
  if (context_.isLeaving(end) && !service.isBusy()) return requests_.hurry(service.sending);
  if (service.sending != 0 || service.outbox.empty()) return;
  auto onReply = [this, address = end.address](Reply& reply) {
    Service& sender = *context_.change(address).service;
    sender.sending = 0;
    if (reply.status == Status::Done) {
      sender.outbox.pop_front();
    } else if (reply.status != Status::NotNow) {
      sender.refusedBy = sender.outbox.front().to;
      sender.outbox.clear();
    }
  };
  const Letter& letter = service.outbox.front();
  service.sending = 1;  // Until the real ticket is known. A send on credit completes before that.
  Ticket ticket = requests_.start({letter.to, Verb::Send, letter.value}, onReply);
  if (service.sending != 0) service.sending = ticket;
}

void Services::startTask(End& end) {
  Service& service = *end.service;
  std::erase(resident_, end.address);
  service.phase = Phase::Running;
  service.messagesThisTurn++;
  Task task{.address = end.address, .service = service.body, .refusedBy = std::exchange(service.refusedBy, 0)};
  if (task.refusedBy != 0) {
    task.kind = Task::Kind::Refusal;
  } else {
    task.message = std::move(end.queue.front());
    end.queue.pop_front();
  }
  context_.host.run(std::move(task));
}

void Services::fillSlots() {
  while (!line_.empty()) {
    End* end = context_.findEnd(line_.front());
    if (end != nullptr && end->service != nullptr &&
        (end->service->phase == Phase::Queued || end->service->phase == Phase::Resuming)) {
      if (usedSlots_ == context_.config.slots) {
        if (resident_.empty()) return;
        swapOut(context_.change(resident_.front()));
      }
      takeSlot(*end);
      line_.pop_front();
      // It must get to run before it can count as idle, and lose the slot to the next.
      context_.changed.push_back(end->address);
      return;
    }
    line_.pop_front();
  }
}

void Services::takeSlot(End& end) {
  Service& service = *end.service;
  usedSlots_++;
  context_.note(Event::SwapIn, end.address);
  if (service.phase == Phase::Resuming) {
    service.phase = Phase::Running;
    Reply done;
    return std::exchange(service.onResume, nullptr)(done);
  }
  service.phase = Phase::Resident;
  service.messagesThisTurn = 0;
  resident_.push_back(end.address);
}

void Services::leaveSlot(End& end, Phase phase) {
  Phase before = std::exchange(end.service->phase, phase);
  if (before == Phase::Resident) std::erase(resident_, end.address);
  if (before == Phase::Resident || before == Phase::Running) usedSlots_--;
}

void Services::swapOut(End& end) {
  if (end.service->phase != Phase::Swapped) context_.note(Event::SwapOut, end.address);
  leaveSlot(end, Phase::Swapped);
}

void Services::remove(End& end) { leaveSlot(end, Phase::Aside); }

void Services::finish(Address service, bool hasFailed) {
  End& end = context_.change(service);
  FERRY_ASSERT(end.service->phase == Phase::Running);
  end.service->phase = Phase::Resident;
  resident_.push_back(service);
  if (!hasFailed) return;
  context_.note(Event::Failure, service);
  end.discards = true;
}

void Services::finishFault(Address service) {
  Service& faulted = *context_.change(service).service;
  faulted.phase = Phase::Aside;
  faulted.wantsSwap = false;
}

void Services::pause(Address service) {
  context_.note(Event::Stall, service);
  leaveSlot(context_.change(service), Phase::Paused);
}

void Services::resume(Address service, Completion completion) {
  context_.change(service).service->onResume = std::move(completion);
}

void Services::putOff(Address service, Letter letter) {
  Service& sender = *context_.change(service).service;
  if (sender.refusedBy == 0) sender.outbox.push_back(std::move(letter));
}

}  // namespace ferry::dsm::channels
