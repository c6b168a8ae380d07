#include "dsm/runtime/remote_calls.h"

#include <fmt/format.h>

#include <set>

#include "dsm/runtime/worker_services.h"
#include "vm/runtime/collection.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_threads.h"
#include "vm/runtime/runtime.h"
#include "vm/support/stats.h"

namespace ferry::dsm {
namespace {

vm::Counter remoteCalls{"dsm", "remote_calls"};

thread_local std::set<NodeId> nodesWithProxy;

vm::Handle takeLast(vm::Parcel& parcel) {
  vm::Handle last = parcel.objects.back();
  parcel.objects.pop_back();
  return last;
}

}  // namespace

RemoteCalls::Letter RemoteCalls::Letter::of(const Envelope& envelope, vm::Parcel parcel) {
  for (vm::Handle& object : parcel.objects) {
    if (object) object = vm::Handle(vm::newGlobalRoot(object.get()));
  }
  return {envelope, std::move(parcel)};
}

vm::Parcel RemoteCalls::Letter::open(vm::Thread& thread) {
  for (vm::Handle& object : parcel.objects) {
    if (object) vm::releaseGlobalRoot(const_cast<Object**>(std::exchange(object, thread.root(object.get())).root()));
  }
  return std::move(parcel);
}

void RemoteCalls::send(NodeId to, const Envelope& envelope, vm::Parcel parcel, vm::Handle last) {
  parcel.put(last);
  parcel.put(envelope.procedure);
  parcel.put(envelope.caller);
  parcel.put(envelope.kind);
  heap_.post(to, parcel);
}

vm::Parcel RemoteCalls::call(vm::Thread& thread, NodeId target, uint32_t procedure, const vm::Parcel& arguments) {
  remoteCalls.add();
  nodesWithProxy.insert(target);
  send(target, {procedure, thread.id(), Kind::Call}, arguments, vm::Handle(&thread.javaThread));
  waits_.await(thread);
  std::unique_lock lock(mutex_);
  vm::Parcel results = answers_.extract(thread.id()).mapped().open(thread);
  lock.unlock();
  if (vm::Handle thrown = takeLast(results)) static_cast<void>(vm::throwFromProxy(thread, thrown));
  return results;
}

void RemoteCalls::tell(uint32_t procedure, const vm::Parcel& arguments) {
  send(kMaster, {procedure, 0, Kind::Notice}, arguments, {});
}

void RemoteCalls::dismissProxies(vm::Thread& thread) {
  for (NodeId node : std::exchange(nodesWithProxy, {})) send(node, {0, thread.id(), Kind::Dismissal}, {}, {});
}

void RemoteCalls::receive(vm::Thread& thread, NodeId from, vm::Parcel& parcel) {
  constexpr size_t kEnvelopeBytes = sizeof(uint32_t) + sizeof(ThreadId) + sizeof(Kind);
  Envelope envelope{};
  std::memcpy(&envelope, &parcel.bytes[parcel.bytes.size() - kEnvelopeBytes], kEnvelopeBytes);
  if (envelope.kind == Kind::Notice) {
    vm::Parcel nothing;
    // The thread may be a program's, in the middle of an exception of its own.
    vm::Handle own = thread.takeException();
    vm::remoteProcedures().at(envelope.procedure)(thread, parcel, nothing);
    thread.pendingException = own.get();
  } else if (envelope.kind == Kind::Answer) {
    std::scoped_lock lock(mutex_);
    answers_.emplace(envelope.caller, Letter::of(envelope, std::move(parcel)));
    waits_.end(envelope.caller);
  } else {
    passToProxy(from, Letter::of(envelope, std::move(parcel)));
  }
}

void RemoteCalls::passToProxy(NodeId from, Letter letter) {
  std::scoped_lock lock(mutex_);
  auto [entry, isNew] = proxies_.try_emplace({from, letter.envelope.caller});
  if (isNew) {
    auto act = [this, from, proxy = entry->second = std::make_shared<Proxy>()] { actFor(from, *proxy); };
    if (!vm::spawnOsThread(vm::runtime().options.stackBytes, act)) {
      listener_.fail(fmt::format("node {} cannot start another thread; raise the limit on processes", vm::thisNode()));
    }
  }
  Proxy& proxy = *entry->second;
  bool isLast = letter.envelope.kind == Kind::Dismissal;
  proxy.mail = std::move(letter);
  proxy.hasMail.give();
  if (isLast) proxies_.erase(entry);
}

RemoteCalls::Letter RemoteCalls::awaitMail(vm::Thread& thread, Proxy& proxy) {
  while (true) {
    {
      std::scoped_lock lock(mutex_);
      if (proxy.mail) return *std::exchange(proxy.mail, std::nullopt);
    }
    vm::BlockedScope blocked(thread);
    proxy.hasMail.take(vm::kForever);
  }
}

void RemoteCalls::actFor(NodeId node, Proxy& proxy) {
  vm::Thread& thread = vm::Thread::attach(vm::runtime().options.stackBytes);
  thread.isProxy = true;
  while (true) {
    Letter letter = awaitMail(thread, proxy);
    if (letter.envelope.kind == Kind::Dismissal) break;
    vm::HandleScope scope(thread);
    vm::Parcel arguments = letter.open(thread);
    thread.javaThread = takeLast(arguments).get();
    if (vm::isWorker()) prepareWorker(thread);
    vm::Parcel results;
    vm::remoteProcedures().at(letter.envelope.procedure)(thread, arguments, results);
    send(node, {0, letter.envelope.caller, Kind::Answer}, std::move(results), thread.takeException());
  }
  dismissProxies(thread);
  thread.detach();
}

}  // namespace ferry::dsm
