#include "dsm/runtime/remote_calls.h"

#include <fmt/format.h>

#include "dsm/runtime/worker_services.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/collection.h"
#include "vm/runtime/runtime.h"
#include "vm/support/stats.h"
#include "vm/threads/java_threads.h"

namespace ferry::dsm {
namespace {

constexpr int64_t kProxyPatienceNanos = 30'000'000'000;

vm::Counter remoteCalls{"dsm", "remote_calls"};

vm::Handle takeLast(vm::Parcel& parcel) {
  vm::Handle last = parcel.objects.back();
  parcel.objects.pop_back();
  return last;
}

template <typename T>
T takeLastValue(vm::Parcel& parcel) {
  parcel.require(parcel.bytes.size() >= sizeof(T), "too few bytes");
  T value;
  std::memcpy(&value, &parcel.bytes[parcel.bytes.size() - sizeof(T)], sizeof(T));
  parcel.bytes.resize(parcel.bytes.size() - sizeof(T));
  return value;
}

}  // namespace

RemoteCalls::Message RemoteCalls::Message::of(const Envelope& envelope, vm::Parcel parcel) {
  for (vm::Handle& object : parcel.objects) {
    if (object) object = vm::Handle(vm::newGlobalRoot(object.get()));
  }
  return {envelope, std::move(parcel)};
}

vm::Parcel RemoteCalls::Message::open(vm::Thread& thread) {
  for (vm::Handle& object : parcel.objects) {
    if (!object) continue;
    vm::Handle global = std::exchange(object, thread.root(object.get()));
    vm::releaseGlobalRoot(const_cast<Object**>(global.root()));
  }
  return std::move(parcel);
}

void RemoteCalls::send(NodeId to, const Envelope& envelope, vm::Parcel parcel, vm::Handle last) {
  parcel.put(last);
  parcel.put(envelope.thread.serial);
  parcel.put(envelope.thread.home);
  parcel.put(envelope.procedure);
  parcel.put(envelope.kind);
  heap_.post(to, parcel);
}

RemoteCalls::Envelope RemoteCalls::takeEnvelope(vm::Parcel& parcel) {
  Envelope envelope{};
  envelope.kind = takeLastValue<Kind>(parcel);
  envelope.procedure = takeLastValue<uint32_t>(parcel);
  envelope.thread.home = takeLastValue<NodeId>(parcel);
  envelope.thread.serial = takeLastValue<uint64_t>(parcel);
  parcel.require(envelope.kind <= Kind::Dismissal && envelope.procedure < vm::remoteProcedures().size(),
                 "an unknown procedure");
  parcel.require(envelope.thread.home < vm::nodeCount(), "an unknown node");
  parcel.require(!parcel.objects.empty(), "too few objects");
  return envelope;
}

RemoteCalls::Mailbox& RemoteCalls::ownMailbox() {
  if (ownMailbox_ == nullptr) {
    std::scoped_lock lock(mutex_);
    Identity identity{nextSerial_++, vm::thisNode()};
    mailboxes_[identity] = ownMailbox_ = std::make_shared<Mailbox>(identity);
  }
  return *ownMailbox_;
}

std::optional<RemoteCalls::Message> RemoteCalls::takeMessage(Mailbox& mailbox) {
  std::scoped_lock lock(mutex_);
  return std::exchange(mailbox.message, std::nullopt);
}

vm::Parcel RemoteCalls::call(vm::Thread& thread, NodeId target, uint32_t procedure, const vm::Parcel& arguments) {
  remoteCalls.add();
  Mailbox& mailbox = ownMailbox();
  if (target != mailbox.thread.home) mailbox.calledNodes.insert(target);
  {
    std::scoped_lock lock(mutex_);
    mailbox.openCalls++;
    mailbox.caller = thread.id();
  }
  send(target, {mailbox.thread, procedure, Kind::Call}, arguments, vm::Handle(&thread.javaThread));
  while (true) {
    waits_.await(thread);
    std::optional<Message> message = takeMessage(mailbox);
    FERRY_ASSERT(message.has_value());
    if (message->envelope.kind == Kind::Call) {
      serve(thread, *std::move(message));
      continue;
    }
    vm::Parcel results = message->open(thread);
    if (vm::Handle thrown = takeLast(results)) static_cast<void>(vm::throwFromProxy(thread, thrown));
    static_cast<void>(heap_.claim(thread, results));
    return results;
  }
}

void RemoteCalls::tell(uint32_t procedure, const vm::Parcel& arguments) {
  send(kMaster, {{}, procedure, Kind::Notice}, arguments, {});
}

// A proxy passes its dismissal on, so a node may get several.
void RemoteCalls::dismissProxies() {
  std::shared_ptr<Mailbox> mailbox = std::move(ownMailbox_);
  if (mailbox == nullptr) return;
  for (NodeId node : mailbox->calledNodes) send(node, {mailbox->thread, 0, Kind::Dismissal}, {}, {});
  std::scoped_lock lock(mutex_);
  mailboxes_.erase(mailbox->thread);
}

void RemoteCalls::receive(vm::Thread& thread, NodeId from, vm::Parcel& parcel) {
  parcel.sender = from;
  Envelope envelope = takeEnvelope(parcel);
  if (envelope.kind != Kind::Notice) return deliver(Message::of(envelope, std::move(parcel)));
  vm::Parcel nothing;
  // The thread may be a program's, in the middle of an exception of its own.
  vm::Handle own = thread.takeException();
  vm::remoteProcedures()[envelope.procedure](thread, parcel, nothing);
  thread.pendingException = own.get();
}

void RemoteCalls::deliver(Message message) {
  auto [identity, procedure, kind] = message.envelope;
  std::scoped_lock lock(mutex_);
  if (!mailboxes_.contains(identity)) {
    if (kind == Kind::Dismissal) return;
    message.parcel.require(kind == Kind::Call && identity.home != vm::thisNode(), "an unknown thread");
    std::shared_ptr<Mailbox> fresh = mailboxes_[identity] = std::make_shared<Mailbox>(identity);
    if (!startProxy(fresh)) refusedProxies_.push_back({fresh, vm::deadlineAfter(kProxyPatienceNanos)});
  }
  std::shared_ptr<Mailbox> mailbox = mailboxes_[identity];
  bool isCalling = mailbox->openCalls > 0;
  bool isExpected = kind == Kind::Call || isCalling == (kind == Kind::Answer);
  message.parcel.require(isExpected && !mailbox->message, "a thread that was not waiting for it");
  mailbox->message = std::move(message);
  if (kind == Kind::Answer) mailbox->openCalls--;
  if (kind == Kind::Dismissal) mailboxes_.erase(identity);
  if (isCalling) {
    waits_.end(mailbox->caller);
  } else {
    mailbox->endsIdling.give();
  }
}

void RemoteCalls::serve(vm::Thread& thread, Message call) {
  vm::HandleScope scope(thread);
  vm::Handle ownException = thread.takeException();
  vm::Parcel arguments = call.open(thread);
  vm::Handle javaThread = takeLast(arguments);
  if (thread.isProxy) thread.javaThread = javaThread.get();
  if (thread.isProxy && vm::isWorker()) prepareWorker(thread);
  vm::Parcel results;
  if (heap_.claim(thread, arguments).ok()) vm::remoteProcedures()[call.envelope.procedure](thread, arguments, results);
  send(arguments.sender, {call.envelope.thread, 0, Kind::Answer}, std::move(results), thread.takeException());
  thread.pendingException = ownException.get();
}

bool RemoteCalls::startProxy(const std::shared_ptr<Mailbox>& mailbox) {
  return vm::spawnOsThread(vm::runtime().options.stackBytes, [this, mailbox] {
    ownMailbox_ = mailbox;
    runProxy();
  });
}

void RemoteCalls::tick() {
  std::scoped_lock lock(mutex_);
  std::erase_if(refusedProxies_, [&](const RefusedProxy& proxy) { return startProxy(proxy.mailbox); });
  if (refusedProxies_.empty() || vm::monotonicNanos() < refusedProxies_.front().deadlineNanos) return;
  listener_.fail(fmt::format("node {} cannot start another thread; raise the limit on processes", vm::thisNode()));
}

void RemoteCalls::runProxy() {
  Mailbox& mailbox = *ownMailbox_;
  vm::Thread& thread = vm::Thread::attach(vm::runtime().options.stackBytes);
  thread.isProxy = true;
  thread.homeNode = mailbox.thread.home;
  while (true) {
    std::optional<Message> message = takeMessage(mailbox);
    if (!message) {
      vm::BlockedScope blocked(thread);
      mailbox.endsIdling.take(vm::kForever);
    } else if (message->envelope.kind == Kind::Call) {
      serve(thread, *std::move(message));
    } else {
      break;
    }
  }
  dismissProxies();
  thread.detach();
}

}  // namespace ferry::dsm
