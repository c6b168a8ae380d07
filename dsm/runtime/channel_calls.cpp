#include "dsm/runtime/channel_calls.h"

#include "dsm/runtime/channel_values.h"
#include "dsm/runtime/load_balancer.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/class_loading.h"
#include "vm/threads/java_threads.h"

namespace ferry::dsm {
namespace {

using channels::Exchange;
using channels::Reply;
using channels::Status;
using channels::Task;
using channels::Verb;
using Interrupts = ChannelPort::Interrupts;
using vm::Handle;
using vm::Thread;

// A handler that sends more than this waits for them to go out, without its slot.
constexpr size_t kLongestOutbox = api::kLongestOutbox;
// An end takes no room in the heap, so it would never cause the collection that finds it dropped.
constexpr size_t kOpensBetweenCollections = 64 * kKiB;

constinit vm::KnownMethod throwUnlessDone{"ferry/ClusterExchange", "checked", "(JI)I"};

int32_t answerOf(Status status, uint64_t result = 0) {
  return status == Status::Done ? static_cast<int32_t>(result) : -static_cast<int32_t>(status);
}

uint32_t typeIdOf(Thread& thread, Handle type) { return type ? vm::classFromMirror(thread, type).id : 0; }

const Task* ownServiceTask() {
  const Task* task = Carriers::ownTask();
  return task != nullptr && task->isOfService() ? task : nullptr;
}

}  // namespace

struct ChannelCalls::Call {
  explicit Call(Thread& thread) : isAnswered{thread.id()} {}

  channels::Completion completion() {
    return [this](Reply& answer) {
      reply = std::move(answer);
      instance->port_.raise(isAnswered);
    };
  }

  ChannelPort::Signal isAnswered;
  Reply reply;
};

// While it exists, a handler's thread is out of the way. A service keeps its slot through a wait that only the network
// can prolong, but a fault's handler may be waiting for the next fault even then.
class ChannelCalls::Pause {
 public:
  Pause(Thread& thread, bool mayBeLong) : thread_(thread), task_(Carriers::ownTask()) {
    if (task_ != nullptr && task_->isOfService() && !mayBeLong) task_ = nullptr;
    if (task_ != nullptr) instance->port_.step(thread, [&](Exchange& exchange) { exchange.pause(*task_); });
  }

  ~Pause() {
    if (task_ == nullptr) return;
    Call call(thread_);
    instance->port_.step(thread_, [&](Exchange& exchange) { exchange.resume(*task_, call.completion()); });
    instance->port_.await(thread_, call.isAnswered);
  }

  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;

 private:
  Thread& thread_;
  const Task* task_;
};

ChannelCalls::ChannelCalls(const vm::Cluster& cluster, const channels::Config& config, SharedHeap& heap, Mesh& mesh,
                           std::chrono::microseconds spin)
    : carriers_(config, port_), port_(cluster, config, carriers_, heap, mesh, spin) {
  instance = this;
}

void ChannelCalls::bindNatives(vm::NativeRegistry& natives) {
  constexpr std::string_view kClass = "ferry/ClusterExchange";
  natives.bind<&newAddress<&Exchange::open>>(kClass, "openEnd", "(Ljava/lang/Class;I)J", vm::Site::Local);
  natives.bind<&abandonAfter>(kClass, "abandonAfter", "(Lferry/Channel;J)V", vm::Site::Local);
  natives.bind<&newAddress<&Exchange::reserve>>(kClass, "reserveRange", "(Ljava/lang/Class;I)J", vm::Site::Local);
  natives.bind<&carries>(kClass, "carries", "(JLjava/lang/Class;)I", vm::Site::Local);
  natives.bind<&bindFaultingAddress>(kClass, "bindFaultingAddress", "(I)V", vm::Site::Local);
  natives.bind<&put>(kClass, "put", "(JLjava/lang/Object;J)I", vm::Site::Local);
  natives.bind<&take>(kClass, "take", "(JJ)Ljava/lang/Object;", vm::Site::Local);
  natives.bind<&peek>(kClass, "peek", "([JJ)I", vm::Site::Local);
  natives.bind<&request>(kClass, "request", "(JIILferry/Service;)I", vm::Site::Local);
  natives.bindLeaf<&nextNodeInTurn>(kClass, "nextNodeInTurn", "()I", vm::Site::Local);
}

Reply ChannelCalls::call(Thread& thread, channels::Request request, int64_t nanos) {
  LoadBalancer::keepHere();  // Its messages stay in order only if they take one path.
  Verb verb = request.verb;
  bool mayBeLong = nanos != 0 && (verb == Verb::Send || verb == Verb::Receive || verb == Verb::Join);
  request.isUrgent = nanos == 0;
  Call call(thread);
  channels::Ticket ticket = 0;
  port_.step(thread, [&](Exchange& exchange) {
    if (verb == Verb::Send && exchange.trySend(request.address, request.value)) return;
    if (verb == Verb::Receive && exchange.tryReceive(request.address, call.reply.value)) return;
    ticket = exchange.request(std::move(request), call.completion());
  });
  if (ticket == 0 || call.isAnswered.isRaised) return std::move(call.reply);

  int64_t deadline = nanos == vm::kForever ? nanos : vm::deadlineAfter(nanos);
  Pause pause(thread, mayBeLong);
  if (mayBeLong && !port_.await(thread, call.isAnswered, deadline, Interrupts::Heeded)) {
    port_.step(thread,
               [&](Exchange& exchange) { verb == Verb::Join ? exchange.withdraw(ticket) : exchange.hurry(ticket); });
    if (verb == Verb::Join) return {.status = Status::NotNow};
  }
  port_.await(thread, call.isAnswered);
  return std::move(call.reply);
}

// --- Sending and receiving. ---

int32_t ChannelCalls::put(Thread& thread, int64_t address, Handle message, int64_t nanos) {
  channels::Letter letter{static_cast<channels::Address>(address), toValue(thread, message)};
  if (const Task* task = ownServiceTask()) {
    if (nanos == vm::kForever) return answerOf(instance->sendForService(thread, *task, letter));
    instance->awaitOwnOutbox(thread, 0);
  }
  return answerOf(instance->call(thread, {letter.to, Verb::Send, std::move(letter.value)}, nanos).status);
}

// It is tried first, so that the handler itself hears of a closed channel.
Status ChannelCalls::sendForService(Thread& thread, const Task& task, const channels::Letter& letter) {
  size_t backlog = 0;
  port_.step(thread, [&](Exchange& exchange) { backlog = exchange.backlog(task); });
  Status status = backlog != 0 ? Status::NotNow : call(thread, {letter.to, Verb::Send, letter.value}, 0).status;
  if (status != Status::NotNow) return status;
  port_.step(thread, [&](Exchange& exchange) { exchange.putOff(task, letter); });
  awaitOwnOutbox(thread, kLongestOutbox - 1);
  return Status::Done;
}

void ChannelCalls::awaitOwnOutbox(Thread& thread, size_t tolerated) {
  const Task* task = ownServiceTask();
  size_t backlog = 0;
  if (task != nullptr) port_.step(thread, [&](Exchange& exchange) { backlog = exchange.backlog(*task); });
  if (backlog > tolerated) Pause untilEmpty(thread, /*mayBeLong=*/true);
}

vm::Result<Handle> ChannelCalls::take(Thread& thread, int64_t address, int64_t nanos) {
  Reply reply = instance->call(thread, {static_cast<channels::Address>(address), Verb::Receive}, nanos);
  if (reply.status == Status::Closed) instance->stopWatching(thread, address);
  if (reply.status != Status::Done && reply.status != Status::NotNow) {
    FERRY_TRY(vm::call(thread, throwUnlessDone, {address, answerOf(reply.status)}));
  }
  return toObject(thread, instance->port_.heap(), reply.value);
}

// With no time, it waits for every answer. Otherwise the first that is not NotNow will do.
int32_t ChannelCalls::peek(Thread& thread, Handle addressArray, int64_t nanos) {
  ChannelPort& port = instance->port_;
  std::vector<channels::Address> addresses = vm::heap::readArray<channels::Address>(thread, addressArray);
  std::vector<channels::Ticket> tickets;
  ChannelPort::Signal isDecided{thread.id()};
  size_t missing = addresses.size();
  size_t ready = addresses.size();
  port.step(thread, [&](Exchange& exchange) {
    for (size_t index = 0; index < addresses.size() && !isDecided.isRaised; index++) {
      auto onReply = [&, index](Reply& reply) {
        if (reply.status != Status::NotNow) ready = std::min(ready, index);
        if (--missing == 0 || (nanos != 0 && ready == index)) port.raise(isDecided);
      };
      tickets.push_back(
          exchange.request({.address = addresses[index], .verb = Verb::Peek, .isUrgent = nanos == 0}, onReply));
    }
  });
  Pause pause(thread, /*mayBeLong=*/nanos != 0 && !isDecided.isRaised);
  if (nanos != 0 && !port.await(thread, isDecided, vm::deadlineAfter(nanos), Interrupts::Heeded)) {
    port.step(thread, [&](Exchange& exchange) {
      for (channels::Ticket ticket : tickets) exchange.hurry(ticket);
    });
  }
  port.await(thread, isDecided);
  port.step(thread, [&](Exchange& exchange) {
    for (channels::Ticket ticket : tickets) exchange.withdraw(ticket);
  });
  return ready < addresses.size() ? static_cast<int32_t>(ready) : -1;
}

// --- Addresses and services. ---

template <auto Issue>
vm::Result<int64_t> ChannelCalls::newAddress(Thread& thread, Handle type, int32_t size) {
  LoadBalancer::keepHere();  // The end lies on this node.
  uint32_t typeId = typeIdOf(thread, type);
  Call call(thread);
  instance->port_.step(thread, [&](Exchange& exchange) { (exchange.*Issue)(typeId, size, call.completion()); });
  instance->port_.await(thread, call.isAnswered);
  if (call.reply.status != Status::Done) return vm::throwOutOfMemory(thread, "no channel addresses are left");
  return static_cast<int64_t>(call.reply.number);
}

int32_t ChannelCalls::carries(Thread& thread, int64_t address, Handle type) {
  Reply reply = instance->call(thread, {static_cast<channels::Address>(address), Verb::Describe});
  return answerOf(reply.status, reply.number == 0 || reply.number == typeIdOf(thread, type) ? 1 : 0);
}

void ChannelCalls::bindFaultingAddress(Thread& thread, int32_t capacity) {
  instance->port_.step(thread, [&](Exchange& exchange) { exchange.bind(*Carriers::ownTask(), capacity); });
}

int32_t ChannelCalls::request(Thread& thread, int64_t address, int32_t verbNumber, int32_t node, Handle service) {
  auto verb = static_cast<Verb>(verbNumber);
  if (verb == Verb::Close) instance->awaitOwnOutbox(thread, 0);
  Reply reply = instance->call(
      thread, {static_cast<channels::Address>(address), verb, toValue(thread, service), static_cast<uint64_t>(node)});
  bool isGone = verb == Verb::Close && reply.number == channels::kIsEmpty;
  if (isGone || verb == Verb::Publish || verb == Verb::Serve) instance->stopWatching(thread, address);
  return answerOf(reply.status, reply.number);
}

int32_t ChannelCalls::nextNodeInTurn() { return (vm::thisNode() + instance->servicesPlaced_++) % vm::nodeCount(); }

// --- Channels that the program drops without closing them. ---

void ChannelCalls::abandonAfter(Thread& thread, Handle channel, int64_t address) {
  ChannelCalls& self = *instance;
  bool hasCollected = false;
  bool mustCollect = false;
  self.port_.step(thread, [&](Exchange& /*exchange*/) {
    self.watched_[address] = vm::newGlobalRoot(channel.get(), vm::RootStrength::Weak);
    uint64_t collections = vm::collectionTotals().count;
    hasCollected = std::exchange(self.collectionsAtLastLook_, collections) != collections;
    mustCollect = self.watched_.size() >= 2 * self.watchedAfterCollection_ + kOpensBetweenCollections;
    if (mustCollect) self.watchedAfterCollection_ = self.watched_.size();  // So that no other thread does the same.
  });
  if (mustCollect) vm::collectForProgram(thread);
  if (mustCollect || hasCollected) self.abandonDead(thread, mustCollect);
}

void ChannelCalls::abandonDead(Thread& thread, bool wasFullCollection) {
  port_.step(thread, [&](Exchange& exchange) {
    std::erase_if(watched_, [&](const auto& entry) {
      auto [address, root] = entry;
      if (*root != nullptr) return false;
      vm::releaseGlobalRoot(root);
      exchange.request({address, Verb::Abandon}, [](Reply& /*reply*/) {});
      return true;
    });
    if (wasFullCollection) watchedAfterCollection_ = watched_.size();
  });
}

void ChannelCalls::stopWatching(Thread& thread, channels::Address address) {
  port_.step(thread, [&](Exchange& /*exchange*/) {
    if (auto entry = watched_.extract(address)) vm::releaseGlobalRoot(entry.mapped());
  });
}

}  // namespace ferry::dsm
